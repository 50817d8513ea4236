// Finding lines in a text. Lines are compared by key, since tools expand tabs and trim what they show.
import { groupBy } from '../../model/multimap';
import { diffRuns, type Run, type Span } from '../diff';

/** How far an edit that we could not follow may have stretched the text under a read. */
const SLACK = 100;
/** Fewer lines in common than this, and than a third of those shown, are a coincidence. */
const ENOUGH_LINES = 4;

export function keyOf(line: string): string {
  return line.replace(/\s+/g, '');
}

export function linesOf(text = ''): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** The stretches that lie between these runs, and so are the same on both sides. */
export function commonRuns(runs: readonly Run[], beforeLength: number): Run[] {
  const common: Run[] = [];
  let [i, j] = [0, 0];
  const keepUpTo = (to: number): unknown =>
    to > i && common.push({ before: { from: i, to }, after: { from: j, to: j + to - i } });
  for (const { before, after } of runs) {
    keepUpTo(before.from);
    [i, j] = [before.to, after.to];
  }
  keepUpTo(beforeLength);
  return common;
}

/** The part of `text` that `shown` is a view of, if any is like it. `hint` is where the log has it start. */
export function locate(text: readonly string[], shown: readonly string[], hint?: number): Span | undefined {
  const offset = likeliestOffset(text, shown, hint);
  if (offset === undefined) return undefined;
  if (shown.every((key, index) => text[offset + index] === key))
    return { from: offset, to: offset + shown.length };

  const start = Math.max(0, offset - SLACK);
  const near = text.slice(start, offset + shown.length + SLACK);
  const weightOf = ({ after }: Run): number => shown.slice(after.from, after.to).filter(isTelling).length;
  const runs = commonRuns(diffRuns(near, shown), near.length);
  // One line alone may be common to anything, unless it stands where the others put it, or next to them.
  const isFirm = (run: Run): boolean =>
    weightOf(run) > (start + run.before.from - run.after.from === offset ? 0 : 1);
  const adjoins = (index: number): boolean => runs[index]?.before.to === (runs[index + 1]?.before.from ?? -1);
  let [from, to] = [runs.findIndex(isFirm), runs.findLastIndex(isFirm)];
  if (from < 0) return undefined;
  while (adjoins(from - 1)) from--;
  while (adjoins(to)) to++;
  const common = runs.slice(from, to + 1);
  const [first, last] = [common[0], common.at(-1)];
  const weight = common.reduce((sum, run) => sum + weightOf(run), 0);
  if (!first || !last) return undefined;
  // A view of new code may take in a line or two of the old on either side.
  const isFringe = first.after.from === 0 || last.after.to === shown.length;
  const isExpected = hint !== undefined && Math.abs(offset - hint) <= (isFringe || weight > 1 ? SLACK : 0);
  if (!isExpected && weight < Math.min(ENOUGH_LINES, shown.filter(isTelling).length / 3)) return undefined;
  return { from: start + first.before.from, to: start + last.before.to };
}

/** Each line votes for where the view would start, and a rare line has more say. */
function likeliestOffset(text: readonly string[], shown: readonly string[], hint = 0): number | undefined {
  const wanted = new Set(shown.filter(isTelling));
  const places = groupBy(
    [...text.keys()].filter((index) => wanted.has(text[index] ?? '')),
    (index) => text[index],
  );
  const votes = new Map<number, number>();
  shown.forEach((key, line) => {
    const found = places.get(key) ?? [];
    // In a table of data, every line may be like every other.
    for (const index of found.length > SLACK ? [nearest(found, hint + line) ?? 0] : found)
      votes.set(index - line, (votes.get(index - line) ?? 0) + 1 / found.length);
  });
  const most = [...votes.values()].reduce((a, b) => Math.max(a, b), 0);
  return nearest(
    [...votes.keys()].filter((offset) => votes.get(offset) === most),
    hint,
  );
}

/** Whether `parts` stand at this line, where the first may end a line and the last may begin one. */
export function standsAt(text: readonly string[], parts: readonly string[], at: number): boolean {
  return parts.every((part, index) => {
    const line = text[at + index] ?? (index > 0 && at + index === text.length ? '' : undefined);
    if (parts.length === 1) return line?.includes(part);
    if (index === 0) return line?.endsWith(part);
    return index === parts.length - 1 ? line?.startsWith(part) : line === part;
  });
}

export function nearest(indexes: readonly number[], target: number): number | undefined {
  return indexes.reduce<number | undefined>(
    (best, index) =>
      best === undefined || Math.abs(index - target) < Math.abs(best - target) ? index : best,
    undefined,
  );
}

function isTelling(key: string): boolean {
  return /[\p{L}\p{N}]/u.test(key);
}
