import { setImmediate } from 'node:timers/promises';
import type {
  FileReview,
  FileVersions,
  FunctionReview,
  HunkReview,
  Metrics,
  Rates,
  Review,
  Status,
} from '../model/review';
import { type FileMarks, markFile } from './marks';
import { isSourceFile } from './source';

export interface MarkedFile extends FileVersions, FileMarks {
  readonly status: Status;
}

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

export function summarise(marked: readonly MarkedFile[]): Review {
  const files: FileReview[] = [];
  const functions: FunctionReview[] = [];
  const hunks: HunkReview[] = [];
  const sources = new Set<string>();
  for (const file of marked) {
    const { path } = file;
    if (isSourceFile(path, file.base ?? file.gold ?? file.attempt)) sources.add(path);
    files.push({ path, status: file.status, added: file.base === undefined });
    for (const { name, status, added } of file.functions) functions.push({ path, name, status, added });
    for (const { base, status } of file.hunks.toSorted((a, b) => a.base.start - b.base.start)) {
      hunks.push({ path, ...base, status });
    }
  }
  const metricsOver = (counts: (item: FileReview) => boolean): Metrics => ({
    modification: { file: ratesOf(files.filter(counts)), function: ratesOf(functions.filter(counts)) },
    inspection: null,
  });
  return {
    files,
    functions,
    hunks,
    metrics: metricsOver(({ path, added }) => sources.has(path) && !added),
    metricsIncludingAdded: metricsOver(({ path }) => sources.has(path)),
  };
}

function ratesOf(items: readonly FileReview[]): Rates {
  const both = items.filter(({ status }) => status === 'modified').length;
  const extra = items.filter(({ status }) => status === 'extra').length;
  const shareOf = (total: number): number | null => (total === 0 ? null : both / total);
  return { recall: shareOf(items.length - extra), precision: shareOf(both + extra) };
}
