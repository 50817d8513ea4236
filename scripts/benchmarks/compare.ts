import { interrupt } from '../terminal';
import { median } from './measure';

/** Does the work once, checks that it was done, and returns the seconds that count. */
export type Side = () => Promise<number>;

export interface Row {
  readonly work: string;
  readonly comparedWith: string;
  /** Medians, in seconds. */
  readonly ours: number;
  readonly theirs: number;
  /** Such as `1.08x`. */
  readonly result: string;
  readonly target: string;
  readonly isMet: boolean;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** The median of each side. They take turns, so that a change in the machine's load falls on all alike. */
export async function sideBySide<Name extends string>(
  sides: Record<Name, Side>,
  rounds: number,
): Promise<Record<Name, number>> {
  const runs = Object.entries<Side>(sides).map(([name, side]) => ({ name, side, seconds: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    for (const { side, seconds } of runs) {
      interrupt.throwIfAborted();
      seconds.push(await side());
    }
  }
  return Object.fromEntries(runs.map(({ name, seconds }) => [name, median(seconds)])) as Record<Name, number>;
}

type Measured = Pick<Row, 'work' | 'comparedWith' | 'ours' | 'theirs'>;

export function atMost(limit: number, measured: Measured): Row {
  const ratio = measured.ours / measured.theirs;
  return { ...measured, result: `${ratio.toFixed(2)}x`, target: `at most ${limit}x`, isMet: ratio <= limit };
}

export function fasterBy(least: number, measured: Measured): Row {
  const ratio = measured.theirs / measured.ours;
  const target = `at least ${least}x faster`;
  return { ...measured, result: `${ratio.toFixed(1)}x faster`, target, isMet: ratio >= least };
}

/** Prints rows as Markdown, and returns the targets that were missed. */
export function report(rows: readonly Row[]): string[] {
  const time = (seconds: number) =>
    seconds < 1 ? `${Math.round(seconds * 1000)} ms` : `${seconds.toFixed(2)} s`;
  console.log('| Work | Median | Compared with | Median | Result | Target |\n|---|---|---|---|---|---|');
  for (const { work, ours, comparedWith, theirs, result, target } of rows)
    console.log(`| ${[work, time(ours), comparedWith, time(theirs), result, target].join(' | ')} |`);
  return rows
    .filter(({ isMet }) => !isMet)
    .map(({ work, result, target }) => `${work}: ${result}, not ${target}.`);
}
