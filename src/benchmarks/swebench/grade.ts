import { BenchError } from '../../model/errors';
import type { Warning } from '../../model/job';
import type { TestGroup, TestLists, TestResult, TestStatus, Verdict } from '../../model/score';
import { readLog, TIMEOUT } from './log';
import { type Judged, matcher } from './matching';
import { PARSERS } from './parsers/names';
import { fails, type Parser, passes, type Result } from './parsers/result';
import type { SweSpec, SweTask } from './task';
import { gradingWarnings, refusalWarning, testPatchWarnings } from './warnings';

export const GROUPS: readonly TestGroup[] = ['failToPass', 'passToPass'];

const STATUSES = new Map<string | undefined, TestStatus>([
  ['PASSED', 'passed'],
  ['XFAIL', 'passed'],
  ['FAILED', 'failed'],
  ['ERROR', 'error'],
  ['SKIPPED', 'skipped'],
]);

/** The verdict on a candidate of whose tests nothing is known. The harness gives no lists for it. */
export function untested(
  task: SweTask,
  outcome: 'empty-patch' | 'patch-failed' | 'no-results' | 'timeout',
  warnings: readonly Warning[],
): Verdict {
  const none = { passed: [], failed: [] };
  const wasRun = outcome === 'no-results' || outcome === 'timeout';
  const tests = wasRun ? judge(task.spec, []).map(testResult) : [];
  return { resolved: false, outcome, failToPass: none, passToPass: none, tests, warnings };
}

/** Takes the evaluation script's output, both streams merged. Throws if the task has no parser that we know. */
export function gradeLog(task: SweTask, log: string, ended?: { timedOut: boolean }): Verdict {
  const { results, testPatchErrors, ...read } = readLog(log, parserOf(task));
  const refusal = ended?.timedOut ? TIMEOUT : read.refusal;
  const judged = judge(task.spec, results);
  const setUp = testPatchWarnings(testPatchErrors);
  if (refusal) {
    const verdict = untested(task, refusal.outcome, [refusalWarning(refusal), ...setUp]);
    return refusal.outcome === 'patch-failed' ? verdict : { ...verdict, tests: judged.map(testResult) };
  }
  const resolved = judged.every(({ counts }) => counts !== 'failed');
  return {
    resolved,
    outcome: resolved ? 'resolved' : 'unresolved',
    failToPass: listsOf(judged, 'failToPass'),
    passToPass: listsOf(judged, 'passToPass'),
    // Where only failures are looked for, silence is a pass.
    tests: judged.map((test) => testResult(isSilentPass(test) ? { ...test, status: 'PASSED' } : test)),
    warnings: [...setUp, ...gradingWarnings(judged)],
  };
}

export function canGrade({ spec }: SweTask): boolean {
  return PARSERS.has(spec.logParser ?? '');
}

function parserOf({ id, spec, unscorable }: SweTask): Parser {
  const parser = PARSERS.get(spec.logParser ?? '');
  if (parser) return parser;
  if (!unscorable) throw new Error(`${id} has no log parser, yet is taken to be scorable.`);
  throw new BenchError(unscorable.code, unscorable.message, unscorable);
}

function judge(spec: SweSpec, results: readonly Result[]): Judged[] {
  const match = matcher(results);
  return GROUPS.flatMap((group) =>
    spec[group].map((id): Judged => {
      if (spec.evalType === 'fail_only') {
        const exact = match(id, 'name');
        return { id, group, ...exact, counts: exact.status === 'FAILED' ? 'failed' : 'passed' };
      }
      const found = match(id, 'prefix');
      return { id, group, ...found, counts: countOf(found.status, group) };
    }),
  );
}

function countOf(status: string | undefined, group: TestGroup): Judged['counts'] {
  if (status === undefined || fails(status)) return 'failed';
  if (status === 'SKIPPED') return group === 'passToPass' ? 'passed' : 'failed';
  return passes(status) ? 'passed' : undefined;
}

function isSilentPass({ counts, status }: Judged): boolean {
  return counts === 'passed' && status === undefined;
}

function listsOf(judged: readonly Judged[], group: TestGroup): TestLists {
  const counted = (as: Judged['counts']): string[] =>
    judged.filter((test) => test.group === group && test.counts === as).map(({ id }) => id);
  return { passed: counted('passed'), failed: counted('failed') };
}

/** An id whose results disagree has no status in the harness, but it is not missing. */
function testResult({ id, group, status, results }: Judged): TestResult {
  const shown = status ?? results.findLast((result) => !passes(result.status))?.status;
  return { id, group, status: STATUSES.get(shown) ?? 'missing' };
}
