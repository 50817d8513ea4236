import type { Warning } from '../../model/job';
import { touchedPaths } from '../../patch/parse';
import { warningAbout } from '../warnings';
import { causeOf, isOverwritten, reachedTests, type Run, succeeded } from './run';
import type { FeatureSpec } from './task';

/** Where a candidate changes the tests that judge it. */
export function candidateWarnings(spec: FeatureSpec, patch: Buffer): Warning[] {
  // Level 2 restores the repository over the candidate.
  const paths = spec.level === 1 ? touchedPaths(patch) : [];
  return [
    ...warningAbout(
      paths.filter((path) => spec.failToPass.includes(path)),
      'hidden-test-touched',
      'The patch writes to the path of a hidden test, where the real test replaces it',
    ),
    ...warningAbout(
      paths.filter((path) => spec.passToPass.includes(path)),
      'tests-changed',
      'The patch changes P2P tests, and the changed tests are the ones that run',
    ),
  ];
}

/** Where the official lists say less, or other, than the runs did. */
export function runWarnings(runs: readonly Run[]): Warning[] {
  const hidden = runs.filter(({ group }) => group === 'failToPass');
  const expectedToFail = hidden.flatMap(({ results }) => results.filter(({ status }) => status === 'XFAIL'));
  const unproven = hidden.filter(
    (run) => succeeded(run) && !run.results.some(({ status }) => status === 'PASSED'),
  );
  return [
    ...runs.flatMap(failureWarning),
    ...warningAbout(
      expectedToFail.map(({ name }) => name),
      'xfail-counted',
      'These F2P tests count as successes, but ended as expected failures and never passed',
    ),
    ...warningAbout(
      unproven.map(({ file }) => file),
      'nothing-passed',
      'The F2P run counts as a success by its exit status, but reported no passing test',
    ),
    ...warningAbout(
      runs.flatMap(sharedNames),
      'test-names-collide',
      'The official lists cut names short, so that several tests count as one',
    ),
    ...warningAbout(
      runs.filter((run) => isOverwritten(run, runs)).map(({ file }) => file),
      'log-overwritten',
      'The official lists leave out a P2P file when a later one has the same name, though it still has to pass',
    ),
  ];
}

function failureWarning(run: Run): Warning[] {
  if (run.timedOut)
    return [{ code: 'timeout', message: `${run.file} was stopped at the task's time limit.` }];
  if (succeeded(run) || reachedTests(run)) return [];
  return [{ code: 'no-results', message: `${run.file} gave no test results: ${causeOf(run)}.` }];
}

function sharedNames({ results }: Run): string[] {
  const lastIds = new Map(results.map(({ name, id }) => [name, id]));
  return results.filter(({ name, id }) => id && id !== (lastIds.get(name) ?? id)).map(({ name }) => name);
}
