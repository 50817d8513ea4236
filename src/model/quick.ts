import type { ScoreWarning, TestGroup, TestResult, TestStatus } from './score';

/** A test that no list of the task holds, such as one of the solver's own, has no group. */
export interface QuickResult extends Omit<TestResult, 'group'> {
  readonly group?: TestGroup;
}

export type ListedTest = Pick<QuickResult, 'id' | 'group' | 'location'>;

/** Some tests, run outside the official procedure. It is no verdict. */
export interface QuickRun {
  readonly tests: readonly QuickResult[];
  readonly warnings: readonly ScoreWarning[];
  readonly runner: string;
  readonly durationMs: number;
}

export const NOT_OFFICIAL = 'not official';

const STATUS_WORDS: Record<TestStatus, string> = {
  failed: 'failed',
  error: 'in error',
  missing: 'with no result',
  passed: 'passed',
  skipped: 'skipped',
};

/** Such as `1 failed, 3 passed · quick run, not official`. */
export function quickLabel({ tests }: Pick<QuickRun, 'tests'>): string {
  const counts = Object.entries(STATUS_WORDS).flatMap(([status, words]) => {
    const count = tests.filter((test) => test.status === status).length;
    return count > 0 ? [`${count} ${words}`] : [];
  });
  return `${counts.join(', ') || 'No test ran'} · quick run, ${NOT_OFFICIAL}`;
}
