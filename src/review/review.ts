import { setImmediate } from 'node:timers/promises';
import type { FileVersions, Review, Standing } from '../model/review';
import { type FileMarks, markFile } from './marks';
import { measure, type Reading } from './measures';

export interface MarkedFile extends FileVersions, Omit<FileMarks, 'status'>, Standing {}

/** Which of gold's files, functions and hunks the attempt changed too, in order of path. */
export async function reviewFiles(versions: readonly FileVersions[]): Promise<Review> {
  return summarise(await markFiles(versions));
}

/** Files marked `earlier` against the same gold are not parsed again, unless the attempt has changed them since. */
export async function markFiles(
  versions: readonly FileVersions[],
  earlier: readonly MarkedFile[] = [],
): Promise<MarkedFile[]> {
  const known = new Map(earlier.map((file) => [file.path, file]));
  const marked: MarkedFile[] = [];
  for (const file of versions.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    await setImmediate();
    const before = known.get(file.path);
    const { status, functions, hunks } =
      before && before.attempt === file.attempt ? before : await markFile(file);
    if (status) marked.push({ ...file, status, functions, hunks });
  }
  return marked;
}

/** `reading` is given where there is activity. */
export function summarise(marked: readonly MarkedFile[], reading?: Reading): Review {
  const standingOf = ({ status, step }: Standing): Standing => ({ status, ...(step && { step }) });
  return {
    files: marked.map((file) => ({ path: file.path, ...standingOf(file), added: file.base === undefined })),
    functions: marked.flatMap(({ path, functions }) =>
      functions.map((mark) => ({ path, name: mark.name, ...standingOf(mark), added: mark.added })),
    ),
    hunks: marked.flatMap(({ path, hunks }) =>
      hunks
        .toSorted((a, b) => a.base.start - b.base.start)
        .map((hunk) => ({ path, ...hunk.base, ...standingOf(hunk) })),
    ),
    metrics: measure(marked, 'existing', reading),
    metricsIncludingAdded: measure(marked, 'all', reading),
  };
}
