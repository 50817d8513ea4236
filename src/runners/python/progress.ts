import type { Case, Report } from '../../reports/report';
import type { Arrival, OutputReader } from '../runner';

/** A test that prints more than this between its name and its result is reported when the run ends. */
const PENDING_LINES = 200;

export function arrivalsOf(cases: readonly Case[]): Arrival[] {
  return cases.flatMap(({ id, alias, status }) => (status === 'missing' ? [] : [{ id, alias, status }]));
}

/** Streams a format whose reader takes whole logs, by reading the lines since the last result at each `ending`. */
export function streamed(read: (lines: readonly string[]) => Report, ending: RegExp): OutputReader {
  let pending: string[] = [];
  return (line) => {
    if (pending.push(line) > PENDING_LINES) pending.shift();
    const arrivals = ending.test(line) ? arrivalsOf(read(pending).cases) : [];
    if (arrivals.length > 0) pending = [];
    return arrivals;
  };
}
