import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { HostSide } from '../attempt/mirror/host-side';
import { nameProblem } from '../attempt/mirror/paths';
import type { Step } from '../model/activity';
import { BenchError } from '../model/errors';
import type { Files } from '../model/file';
import { applyLeniently } from '../patch/apply';
import { touchedPaths } from '../patch/parse';
import { inspect, type Inspected } from './inspection';
import { markFiles } from './review';
import { Trace } from './trace/trace';
import { threeWays } from './versions';

/** Reviews a patch against gold with no attempt or container. `folder` holds the base files, and is only read. */
export async function reviewInFolder(
  folder: string,
  gold: Buffer,
  patch: Buffer,
  steps?: readonly Step[],
): Promise<Inspected & { readonly trace?: Trace }> {
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
    throw new BenchError('no-folder', `${folder} is not a folder.`, {
      remedy: 'Name the folder that holds the files as they were before either patch.',
    });
  }
  const read = (paths: readonly string[]): Promise<Files> =>
    new HostSide(folder).read(paths.filter((path) => !nameProblem(path, process.platform)));
  const base = await read([...touchedPaths(gold), ...touchedPaths(patch)]);
  const applying = [applyLeniently(gold, base).catch(blameGold), applyLeniently(patch, base)] as const;
  // If neither applies, it is gold's failure that is told.
  await Promise.allSettled(applying);
  const [byGold, byPatch] = await Promise.all(applying);
  const trace = steps && (await new Trace({ paths: () => filesUnder(folder), read }).follow(steps));
  return {
    ...(await inspect(await markFiles(threeWays(base, byGold.changes, byPatch.changes)), trace)),
    trace,
  };
}

function blameGold(error: unknown): never {
  if (!(error instanceof BenchError)) throw error;
  const { code, message, details, remedy } = error;
  throw new BenchError(code, `Gold cannot be used. ${message}`, { details, remedy });
}

async function filesUnder(root: string, folder = ''): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
  const paths: string[][] = [];
  for (const entry of entries.filter(({ name }) => name !== '.git' && name !== 'node_modules')) {
    const path = folder + entry.name;
    paths.push(entry.isDirectory() ? await filesUnder(root, `${path}/`) : [path]);
  }
  return paths.flat();
}
