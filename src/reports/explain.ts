import { isFailure, type TestResult } from '../model/score';
import type { CaseIndex } from './case-index';
import { traceFailure } from './failures/trace';
import type { Case, Failure } from './report';
import { testPath } from './test-id';
import { clip, paragraphs } from './text';

export const MESSAGE_CHARS = 8000;
const SHOWN_CASES = 10;
const OTHER_CASE_CHARS = 300;

export interface Explanation {
  readonly failure?: Failure;
  readonly durationMs?: number;
}

export function explain(test: TestResult, index: CaseIndex): Explanation {
  const cases = index.casesOf(test.id);
  const durations = cases.flatMap(({ durationMs }) => durationMs ?? []);
  const durationMs = durations.length > 0 ? Math.round(durations.reduce((a, b) => a + b)) : undefined;
  if (!isFailure(test)) return { durationMs };

  const given = test.message ? traceFailure(test.message) : undefined;
  const logged = mergeCases(test.id, cases) ?? (cases.length > 0 ? undefined : notRun(test.id, index));
  if (!given || !logged) return { failure: given ?? logged, durationMs };
  if (given.frames.length > 0) return { failure: cases.length > 0 ? logged : given, durationMs };
  const note = logged.message.includes(given.message) ? undefined : given.message;
  return { failure: { ...logged, message: paragraphs(logged.message, note) }, durationMs };
}

function notRun(id: string, index: CaseIndex): Failure | undefined {
  const { failure, scope } = index.breakageOf(id) ?? {};
  if (!failure) return undefined;
  const note = scope
    ? `This error in ${scope} kept the test from running.`
    : 'The run ended here, without a result for this test.';
  return { ...failure, message: paragraphs(failure.message, scope === id ? undefined : note) };
}

/** The first failing case in full, then a line for each. */
function mergeCases(id: string, cases: readonly Case[]): Failure | undefined {
  const failing = cases.filter(({ failure }) => failure?.message);
  const first = failing[0]?.failure;
  if (!first) return undefined;

  const depth = testPath(id).length;
  const label = (each: Case): string => testPath(each.id).slice(depth).join(' ');
  if (failing.length === 1 && failing.every((each) => label(each) === '')) return first;
  const lines = failing.slice(0, SHOWN_CASES).map((each) => {
    const reason = each.failure?.message.split('\n', 1)[0];
    return clip(`  ${label(each) || each.id}: ${reason}`, OTHER_CASE_CHARS);
  });
  const more = failing.length > SHOWN_CASES ? [`  and ${failing.length - SHOWN_CASES} more`] : [];
  const list = ['Failing cases:', ...lines, ...more].join('\n');
  return { ...first, message: paragraphs(clip(first.message, MESSAGE_CHARS / 2), list) };
}
