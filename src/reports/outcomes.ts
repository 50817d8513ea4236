import type { Log, TestStatus } from '../model/score';
import { FORMATS, readLog } from './logs';
import { worseStatus, type Report } from './report';

interface TestOutcome {
  readonly id: string;
  readonly status: TestStatus;
}

/** The tests that ran, for tasks that list none. A file or class that could not run counts as one error. */
export function readOutcomes(logs: readonly Log[]): TestOutcome[] {
  const read = logs.map(readLog);
  for (const format of FORMATS) {
    const outcomes = outcomesOf(read.flatMap(({ reports }) => reports[format] ?? []));
    if (outcomes.length > 0) return outcomes;
  }
  return [];
}

function outcomesOf(reports: readonly Report[]): TestOutcome[] {
  const statuses = new Map<string, TestStatus>();
  for (const { cases, breakages } of reports) {
    for (const { id, status } of cases) statuses.set(id, worseStatus(statuses.get(id) ?? status, status));
    for (const { scope } of breakages) if (scope) statuses.set(scope, 'error');
  }
  return [...statuses].map(([id, status]) => ({ id, status }));
}
