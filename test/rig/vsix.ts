import { join } from 'node:path';
import { tempFolder } from '../support/folders';
import { CHECKOUT, run } from './tools';

let vsix: Promise<string> | undefined;

/** The path of a VSIX made from the build in dist/. */
export function packagedVsix(): Promise<string> {
  return (vsix ??= (async () => {
    // Test files may run side by side, each in a process of its own.
    const file = join(tempFolder(), 'benchside.vsix');
    await run(process.execPath, ['scripts/package.mjs', file], { cwd: CHECKOUT });
    return file;
  })());
}
