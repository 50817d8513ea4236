import type { Check } from '../../model/activity';

const FAILED = [
  /^(=+ )?(\d+ \w+, )*[1-9]\d* (failed|errors?)\b.* in [\d.]+ ?s/m,
  /^(FAILED|FAIL|ERROR)\b[ :\t](?!\s*$)|^--- FAIL|^test result: FAILED/m,
  /^\s*[1-9]\d* failing$|^Tests: .*\b[1-9]\d* failed/m,
  /^tests finished: .*\b[1-9]\d* (failed|exceptions)|DO \*NOT\* COMMIT/m,
  /BUILD FAIL(URE|ED)|^make(\[\d+\])?: \*\*\*|^error(\[E\d+\])?: could not compile|^CMake Error|^error: command .* failed/m,
  /^ImportError while loading|: No module named |^INTERNALERROR/m,
];
const PASSED = [
  /^(=+ )?[1-9]\d* passed\b.* in [\d.]+ ?s/m,
  /^OK( \(.*\))?$|^ok\s+\S+\s+(\(cached\)|[\d.]+s)|^test result: ok/m,
  /^\s*[1-9]\d* passing\b|^Tests: .*\bpassed|^=* ?tests finished: [1-9]\d* passed|BUILD SUCCESS/m,
];
const CRASHED =
  /^Traceback \(most recent call last\):|^\w*(Syntax|Indentation)Error: |^Segmentation fault|^panic: /m;

/** `exitCode` is the check's own, which a pipe or a later command hides. */
export function hasPassed(
  { kind }: Check,
  output: string,
  exitCode: number | undefined,
): boolean | undefined {
  if (exitCode !== undefined && exitCode !== 0) return false;
  if (exitCode === 0 && kind !== 'script') return true;
  if (FAILED.some((pattern) => pattern.test(output))) return false;
  if (PASSED.some((pattern) => pattern.test(output))) return true;
  if (CRASHED.test(output)) return false;
  return exitCode === 0 ? true : undefined;
}
