import type { FileEntry } from '../../model/file';
import { clip } from '../../model/text';
import type { Unit } from '../explanation';
import type { Difference } from './pieces';
import { isBlank, type Line, type Origin, readable } from './text';

/** A side is undefined where the file does not exist. */
export interface Sides<T = FileEntry | undefined> {
  readonly base: T;
  readonly own: T;
  readonly gold: T;
}

const MAX_NAME_LENGTH = 60;

export function statusOf<T>({ base, own, gold }: Sides<T>, equal: (a: T, b: T) => boolean): Unit['status'] {
  return equal(own, base) ? 'missed' : equal(gold, base) ? 'extra' : 'different';
}

/** A line that only one side has was either written by that side or removed by the other. */
export function hunkStatus(hunk: Difference, origins: ReadonlyMap<Line, Origin>): Unit['status'] {
  // A diff takes any blank line for any other, so they count only where there is nothing else.
  const hasCode = ![...hunk.own, ...hunk.gold].every(isBlank);
  const counts = (line: Line): boolean => !hasCode || !isBlank(line);
  const [own, gold] = [hunk.own.filter(counts), hunk.gold.filter(counts)];
  if ([...own, ...gold].some((line) => origins.get(line) === 'contested')) return 'different';
  const acted = (its: Line[], other: Line[]): boolean =>
    its.some((line) => origins.has(line)) || other.some((line) => !origins.has(line));
  return !acted(own, gold) ? 'missed' : acted(gold, own) ? 'different' : 'extra';
}

export function hunkName([first, second]: readonly Line[]): string {
  return clip(readable(first?.text ?? '').trim() || '(blank line)', MAX_NAME_LENGTH) + (second ? ' …' : '');
}

export function effectOf(own: unknown, gold: unknown): Unit['effect'] {
  if ((own === undefined) === (gold === undefined)) return 'replaces';
  return own === undefined ? 'adds' : 'removes';
}
