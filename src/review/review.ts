import { setImmediate } from 'node:timers/promises';
import type {
  FileReview,
  FileVersions,
  FunctionReview,
  HunkReview,
  Metrics,
  Rates,
  Review,
} from '../model/review';
import { markFile } from './marks';
import { isSourceFile } from './source';

/** Which of gold's files, functions and hunks the attempt changed too, in order of path. */
export async function reviewFiles(versions: readonly FileVersions[]): Promise<Review> {
  const files: FileReview[] = [];
  const functions: FunctionReview[] = [];
  const hunks: HunkReview[] = [];
  const sources = new Set<string>();
  for (const file of versions.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    await setImmediate();
    const { path } = file;
    const marks = await markFile(file);
    if (!marks.status) continue;
    if (isSourceFile(path, file.base ?? file.gold ?? file.attempt)) sources.add(path);
    files.push({ path, status: marks.status, added: file.base === undefined });
    for (const { name, status, added } of marks.functions) functions.push({ path, name, status, added });
    for (const { base, status } of marks.hunks.toSorted((a, b) => a.base.start - b.base.start)) {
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
