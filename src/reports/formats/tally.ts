import { matchLine } from '../text';
import { isSessionEnd } from './pytest-sessions';

/** The line with which a runner closes its run. */
export interface Tally {
  readonly index: number;
  readonly passed: number;
}

const UNITTEST = /^Ran (\d+) tests? in [\d.]+s$/;
const UNITTEST_OTHERS = /[ (](?:failures|errors|skipped|successes)=(\d+)/g;
const SYMPY_OR_CARGO = /^(?:=* ?tests finished|test result): /;
const PASSED = /\b(\d+) passed/;

/** The last one in the log. */
export function readTally(lines: readonly string[]): Tally | undefined {
  const index = lines.findLastIndex(
    (line) => isSessionEnd(line) || matchLine(UNITTEST, line) || matchLine(SYMPY_OR_CARGO, line),
  );
  const line = lines[index];
  if (line === undefined) return undefined;

  const ran = UNITTEST.exec(line)?.[1];
  if (ran === undefined) return { index, passed: Number(PASSED.exec(line)?.[1] ?? 0) };
  const others = [...(lines[index + 2] ?? '').matchAll(UNITTEST_OTHERS)];
  return { index, passed: others.reduce((left, [, count]) => left - Number(count), Number(ran)) };
}
