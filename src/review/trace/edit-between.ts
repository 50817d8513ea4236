import type { Edit } from '../../model/activity';
import { diffRuns, type Span } from '../diff';
import { linesOf } from './matching';

/** The edit that makes one text of a file into another. Undefined if their lines are the same. */
export function editBetween(path: string, before: string | undefined, after: string): Edit | undefined {
  if (before === undefined) return { path, kind: 'write', content: after };
  const [old, now] = [linesOf(before), linesOf(after)];
  const textOf = (lines: readonly string[], { from, to }: Span): string =>
    lines
      .slice(from, to)
      .map((line) => `${line}\n`)
      .join('');
  // From the bottom up, so that each leaves the numbers of the next as they were.
  const replacements = diffRuns(old, now)
    .reverse()
    .map((run) => ({
      before: textOf(old, run.before),
      after: textOf(now, run.after),
      start: run.before.from + 1,
      end: run.before.to,
    }));
  return replacements.length > 0 ? { path, kind: 'change', replacements } : undefined;
}
