import { lastComplaint } from '../formats/failed-steps';
import { reportsOf } from '../logs';
import type { Breakage, Failure } from '../report';
import { plainLines } from '../text';
import { isMemoryError } from './death';
import type { Evidence } from './evidence';
import { type Cause, ownLine, shortNames } from './wording';

/** What a test run says when the step before it has not installed something. */
const NOT_INSTALLED = /No module named|not found|cannot open shared object|undefined symbol/i;

/** Why tests never started: the code did not build, or did not load. */
export function notRunCauses(evidence: Evidence): Cause[] {
  const { breakages, readings, anyRan, root } = evidence;
  const breakage = breakages.find((each) => isCause(each, evidence));
  const own = breakage ? breakageCause(breakage, evidence) : complaintCause(evidence);
  const build = readings.find(({ failedBuild }) => failedBuild)?.failedBuild;
  if (!build || breakage?.kind === 'build') return own ? [own] : [];

  // Installs often fail harmlessly, as for want of a network. A compiler's error is never harmless.
  const location = ownLine(build.frames, root);
  const isToBlame = !anyRan && (own?.error ? NOT_INSTALLED.test(own.error) : breakages.length === 0);
  if (!location && !isToBlame) return own ? [own] : [];
  const event = anyRan
    ? 'The build failed, and the tests ran without it'
    : 'The build or install step failed';
  return [{ code: 'build-error', event, error: build.message, location }, ...(own ? [own] : [])];
}

/** Results that the benchmark cannot count, because the runner gave only their number. */
export function silenceCauses({ readings, unreported, breakages }: Evidence): Cause[] {
  const passed = readings.reduce((sum, reading) => sum + (reading.passed ?? 0), 0);
  const namesPasses = reportsOf(readings).some(({ cases }) =>
    cases.some(({ status }) => status === 'passed'),
  );
  if (passed <= 0 || namesPasses || breakages.length > 0) return [];
  if (!unreported.some(({ status }) => status === 'missing')) return [];
  const event = `Tests ran (${passed} passed), but no per-test result was printed, so they count as failed`;
  return [{ code: 'no-test-output', event }];
}

function isCause({ kind, failure }: Breakage, { verdict }: Evidence): boolean {
  // With no list of tests, the script that raised may be the test itself.
  if (kind === 'runner' && verdict.tests.length === 0) return !failure.message.startsWith('AssertionError');
  return kind !== 'stop' && kind !== 'fixture';
}

function breakageCause({ kind, failure, scope }: Breakage, evidence: Evidence): Cause {
  const { anyRan, verdict } = evidence;
  const found = { error: failure.message, location: locate(failure, evidence) };
  if (kind === 'build') return { code: 'build-error', event: 'The build failed', ...found };
  const some = scope && !found.location ? `The tests in ${shortNames([scope])}` : 'Some tests';
  const event = anyRan ? `${some} could not run` : 'No tests ran';
  if (isMemoryError(failure.message)) return { code: 'out-of-memory', event, ...found };
  if (kind === 'import') return { code: 'import-error', event, ...found };
  return {
    code: 'crash',
    event: anyRan || verdict.tests.length === 0 ? 'The test run crashed' : event,
    ...found,
  };
}

/** A diagnosed test's stack is better than the log's, since its paths have been matched with real files. */
function locate(failure: Failure, { unreported, index, root }: Evidence): Cause['location'] {
  const test = unreported.find((each) => each.stack && index.breakageOf(each)?.failure === failure);
  return ownLine(test?.stack ?? failure.frames, root);
}

function complaintCause({ verdict, logs, readings, anyRan }: Evidence): Cause | undefined {
  if (verdict.outcome === 'build-failed') {
    const builds = logs.filter(({ name }) => name.includes('build'));
    const error = builds.map(({ text }) => lastComplaint(plainLines(text))).find(Boolean);
    const isExplained = readings.some(({ failedBuild }) => failedBuild);
    return error && !isExplained ? { code: 'build-error', event: 'The build failed', error } : undefined;
  }
  const error = readings.find(({ complaint, stop }) => complaint && !stop)?.complaint;
  return error && !anyRan ? { code: 'crash', event: 'No tests ran', error } : undefined;
}
