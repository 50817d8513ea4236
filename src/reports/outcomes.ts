import type { Log, TestStatus } from '../model/score';

export interface TestOutcome {
  readonly id: string;
  readonly status: TestStatus;
}

/** The tests that ran, for tasks that list none. */
export function readOutcomes(logs: readonly Log[]): TestOutcome[] {
  return logs.flatMap(({ text }) =>
    [...text.matchAll(/^(PASSED|FAILED|ERROR) (\S+)/gm)].map(([, word = '', id = '']) => ({
      id,
      status: word.toLowerCase() as TestStatus,
    })),
  );
}
