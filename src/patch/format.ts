import type { Warning } from '../model/job';
import { readDraft } from './repair/draft';
import { causeOf, inOrder } from './repair/faults';
import { readingsOf } from './repair/paths';

/** The faults of form that show without the files. Git forgives some, so they are for a patch that it rejected. */
export function formatWarnings(patch: Buffer): Warning[] {
  const { files, faults } = readDraft(patch);
  const ofFiles = files.flatMap((file) => [
    ...file.faults,
    ...[readingsOf(file)[0].fault ?? []].flat(),
    ...file.hunks.flatMap((hunk) => hunk.faults),
  ]);
  return inOrder([...faults, ...ofFiles]).map((fault) => ({
    code: `patch-${fault}`,
    message: causeOf(fault),
  }));
}
