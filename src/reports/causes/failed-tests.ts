import { isFailure } from '../../model/score';
import { isMemoryError } from './death';
import type { Evidence } from './evidence';
import { type Cause, type CauseCode, ownLine, shortNames } from './wording';

const CRASHED = /^worker '\w+' crashed while running |running the test CRASHED with signal/;
const TIMED_OUT =
  /^Failed: Timeout (?:>|\(>)|^[\w.]*(?:TestTimedOutException: |TimeoutException: \S+ timed out after|TimeOutError: Timed out after)/;
/** In Python's own words, since code under test may raise these classes for reasons of its own. */
const NOT_IMPORTED =
  /^(?:ImportError|ModuleNotFoundError): (?:cannot import name|No module named|\S+: (?:cannot open shared|undefined symbol))/;

const KINDS: readonly (readonly [CauseCode, string, (firstLine: string) => boolean])[] = [
  ['out-of-memory', 'ran out of memory', isMemoryError],
  ['crash', 'crashed', (line) => CRASHED.test(line)],
  ['timeout', 'ran out of time', (line) => TIMED_OUT.test(line)],
  ['import-error', 'failed on an import', (line) => NOT_IMPORTED.test(line)],
];

/** Tests that ran, and failed for a reason other than what they check. */
export function failedTestCauses({ verdict, root }: Evidence): Cause[] {
  const failed = verdict.tests.filter(isFailure);
  return KINDS.flatMap(([code, happened, matches]) => {
    const tests = failed.filter(({ message = '' }) => matches(message.split('\n', 1)[0] ?? ''));
    const [first] = tests;
    if (!first) return [];
    const ids = tests.map(({ id }) => id);
    const location = ownLine(first.stack ?? [], root) ?? first.location;
    return [{ code, event: `${shortNames(ids, 1)} ${happened}`, error: first.message, location }];
  });
}
