import { diffArrays } from 'diff';

/** Indexes from 0, without `to`. An empty span is the gap before `from`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** Items that were replaced by others; either side may be empty. */
export interface Run {
  readonly before: Span;
  readonly after: Span;
}

/** Myers' algorithm costs the square of this. A stretch that differs by more counts as replaced whole. */
const MAX_EDITS = 200;

export function isEmpty({ from, to }: Span): boolean {
  return from === to;
}

export function areSame(a: readonly string[], b: readonly string[]): boolean {
  return a.length === b.length && a.every((line, index) => line === b[index]);
}

/**
 * Lines that occur once on each side are matched first, as in a patience diff. That keeps blank lines and
 * braces from outvoting real code, and leaves only short stretches for the costly algorithm.
 */
export function diffRuns(before: readonly string[], after: readonly string[]): Run[] {
  if (areSame(before, after)) return [];
  const runs: Run[] = [];
  let [i, j] = [0, 0];
  for (const [nextI, nextJ] of [...anchors(before, after), [before.length, after.length] as const]) {
    if (i < nextI || j < nextJ)
      runs.push(...diffStretch(before, after, { from: i, to: nextI }, { from: j, to: nextJ }));
    [i, j] = [nextI + 1, nextJ + 1];
  }
  return runs;
}

function diffStretch(before: readonly string[], after: readonly string[], left: Span, right: Span): Run[] {
  let [i, j, endI, endJ] = [left.from, right.from, left.to, right.to];
  while (i < endI && j < endJ && before[i] === after[j]) [i, j] = [i + 1, j + 1];
  while (i < endI && j < endJ && before[endI - 1] === after[endJ - 1]) [endI, endJ] = [endI - 1, endJ - 1];
  if (i === endI && j === endJ) return [];
  const whole = [{ before: { from: i, to: endI }, after: { from: j, to: endJ } }];
  if (i === endI || j === endJ) return whole;
  const changes = diffArrays(before.slice(i, endI), after.slice(j, endJ), { maxEditLength: MAX_EDITS });
  if (!changes) return whole;
  const runs: Run[] = [];
  for (const { added, removed, count } of changes) {
    const last = runs.at(-1);
    const [nextI, nextJ] = [added ? i : i + count, removed ? j : j + count];
    if (added || removed) {
      const extended = last?.before.to === i && last.after.to === j ? runs.pop() : undefined;
      runs.push({
        before: { from: extended?.before.from ?? i, to: nextI },
        after: { from: extended?.after.from ?? j, to: nextJ },
      });
    }
    [i, j] = [nextI, nextJ];
  }
  return runs;
}

interface Chain {
  readonly pair: readonly [number, number];
  readonly previous: Chain | undefined;
}

/** The longest series of unique lines that both sides have in the same order. */
function anchors(before: readonly string[], after: readonly string[]): (readonly [number, number])[] {
  const inAfter = uniqueLines(after);
  const tails: Chain[] = [];
  for (const [line, i] of uniqueLines(before)) {
    const j = inAfter.get(line);
    if (j === undefined) continue;
    let [low, high] = [0, tails.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle]?.pair[1] ?? j) < j) low = middle + 1;
      else high = middle;
    }
    tails[low] = { pair: [i, j], previous: tails[low - 1] };
  }
  const pairs = [];
  for (let chain = tails.at(-1); chain; chain = chain.previous) pairs.push(chain.pair);
  return pairs.reverse();
}

function uniqueLines(lines: readonly string[]): Map<string, number> {
  const seen = new Set<string>();
  const unique = new Map<string, number>();
  lines.forEach((line, index) => {
    if (seen.has(line)) unique.delete(line);
    else if (/\w/.test(line)) unique.set(line, index);
    seen.add(line);
  });
  return unique;
}

/** The runs as `-` and `+` lines. */
export function formatRuns(
  runs: readonly Run[],
  before: readonly string[],
  after: readonly string[],
): string {
  return runs
    .flatMap((run) => [
      ...before.slice(run.before.from, run.before.to).map((line) => `-${line}`),
      ...after.slice(run.after.from, run.after.to).map((line) => `+${line}`),
    ])
    .join('\n');
}
