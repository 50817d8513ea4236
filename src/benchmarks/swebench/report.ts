import { z } from 'zod';
import type { Warning } from '../../model/job';
import { parseJson } from '../../model/json';
import type { TestLists, TestResult, Verdict } from '../../model/score';
import { reportEntries } from '../report';
import { GROUPS, untested } from './grade';
import type { SweTask } from './task';

const lists = z
  .object({ success: z.array(z.string()), failure: z.array(z.string()) })
  .transform(({ success, failure }): TestLists => ({ passed: success, failed: failure }));

const entry = z.object({
  resolved: z.boolean(),
  patch_exists: z.boolean().optional(),
  patch_successfully_applied: z.boolean().optional(),
  tests_status: z.object({ FAIL_TO_PASS: lists, PASS_TO_PASS: lists }).nullish(),
});

export interface Report extends z.infer<typeof entry> {
  /** Absent when the file holds the entry alone. */
  readonly task?: string;
}

/** The entry of this task if there is one, or else of another. Undefined for what is not a `report.json`. */
export function readReport(text: string, id: string): Report | undefined {
  const reports = reportEntries(parseJson(text.trim()), entry);
  return reports.find(({ task }) => task === id) ?? reports[0];
}

/** A report does not tell a test that failed from one that never ran. */
export function reportedVerdict(task: SweTask, report: Report): Verdict {
  const { resolved, tests_status: statuses } = report;
  if (!resolved && report.patch_exists === false) return untested(task, 'empty-patch', []);
  if (!resolved && !statuses && report.patch_successfully_applied === false) {
    const message =
      'The report says that the patch did not apply, which the harness also says of any log that it does not grade. Only test_output.txt can tell which it was.';
    return untested(task, 'no-results', [{ code: 'no-results', message }]);
  }
  const none = { passed: [], failed: [] };
  const groups = { failToPass: statuses?.FAIL_TO_PASS ?? none, passToPass: statuses?.PASS_TO_PASS ?? none };
  const tests = GROUPS.flatMap((group) =>
    (['failed', 'passed'] as const).flatMap((status) =>
      groups[group][status].map((id): TestResult => ({ id, group, status })),
    ),
  );
  const warnings = unexpectedTests(task, tests);
  return { resolved, outcome: resolved ? 'resolved' : 'unresolved', ...groups, tests, warnings };
}

function unexpectedTests({ id, spec }: SweTask, tests: readonly TestResult[]): Warning[] {
  const expected = new Set(spec.failToPass);
  const reported = tests.filter(({ group }) => group === 'failToPass');
  if (reported.length === 0 || reported.some((test) => expected.has(test.id))) return [];
  return [
    { code: 'other-task', message: `The report seems to be of another task: it has no F2P test of ${id}.` },
  ];
}
