import { stat } from 'node:fs/promises';
import { HostSide } from '../attempt/mirror/host-side';
import { nameProblem } from '../attempt/mirror/paths';
import { BenchError } from '../model/errors';
import type { Review } from '../model/review';
import { applyLeniently } from '../patch/apply';
import { touchedPaths } from '../patch/parse';
import { reviewFiles } from './review';
import { threeWays } from './versions';

/** Reviews a patch against gold with no attempt or container. `folder` holds the base files, and is only read. */
export async function reviewInFolder(folder: string, gold: Buffer, patch: Buffer): Promise<Review> {
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
    throw new BenchError('no-folder', `${folder} is not a folder.`, {
      remedy: 'Name the folder that holds the files as they were before either patch.',
    });
  }
  const paths = [...touchedPaths(gold), ...touchedPaths(patch)].filter(
    (path) => !nameProblem(path, process.platform),
  );
  const base = await new HostSide(folder).read(paths);
  const [byGold, byPatch] = [await applyLeniently(gold, base), await applyLeniently(patch, base)];
  return reviewFiles(threeWays(base, byGold.changes, byPatch.changes));
}
