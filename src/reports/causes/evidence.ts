import { isFailure, type Log, type TestResult, type Verdict } from '../../model/score';
import { CaseIndex, isAdrift } from '../case-index';
import { type Reading, readLogs, reportsOf } from '../logs';
import type { Breakage } from '../report';

export interface FinishedRun {
  /** With its tests as `diagnose` returns them. */
  readonly verdict: Verdict;
  readonly logs: readonly Log[];
  readonly patch?: Buffer;
  /** Whether the patch's change to a path was still there when the tests ran. */
  readonly reachesTests?: (path: string) => boolean;
  /** The repository's path in the container. */
  readonly root: string;
  /** Whether the kernel is known to have killed a process for memory. */
  readonly outOfMemory?: boolean;
}

/** What the logs say of a run, set against its verdict. */
export interface Evidence extends FinishedRun {
  readonly readings: readonly Reading[];
  readonly index: CaseIndex;
  /** Whether any test, listed or not, got as far as a result. */
  readonly anyRan: boolean;
  /** The tests that count as failed, and that no log has a result for. */
  readonly unreported: readonly TestResult[];
  /** Those that kept a test from running. Any other is noise. */
  readonly breakages: readonly Breakage[];
}

export async function gatherEvidence(run: FinishedRun): Promise<Evidence> {
  const { tests } = run.verdict;
  const readings = await readLogs(run.logs);
  const reports = reportsOf(readings);
  const index = new CaseIndex(
    reports,
    tests.map(({ id }) => id),
  );
  const anyRan =
    tests.some(({ status }) => status === 'passed') ||
    reports.some(({ cases }) => cases.length > 0) ||
    readings.some(({ passed = 0 }) => passed > 0);
  const unreported = tests.filter((test) => isFailure(test) && index.casesOf(test.id).length === 0);
  const isAnyToBlame = tests.length === 0 || unreported.some(isAdrift);
  const breakages = [
    ...unreported.flatMap((test) => index.breakageOf(test) ?? []),
    ...(isAnyToBlame ? reports.flatMap((report) => report.breakages) : []),
  ];
  return { ...run, readings, index, anyRan, unreported, breakages: [...new Set(breakages)] };
}
