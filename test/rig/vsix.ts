import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CHECKOUT, run } from './tools';

let vsix: Promise<string> | undefined;

/** The path of a VSIX made from the build in dist/. */
export function packagedVsix(): Promise<string> {
  return (vsix ??= (async () => {
    const file = join(CHECKOUT, 'out/benchside.vsix');
    await mkdir(join(CHECKOUT, 'out'), { recursive: true });
    await run(process.execPath, ['scripts/package.mjs', file], { cwd: CHECKOUT });
    return file;
  })());
}
