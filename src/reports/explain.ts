import { isFailure, type TestResult } from '../model/score';
import { clip } from '../model/text';
import type { CaseIndex } from './case-index';
import { traceFailure } from './failures/trace';
import type { Case, Failure } from './report';
import { parseTestId, testPath } from './test-id';
import { paragraphs } from './text';

export const MESSAGE_CHARS = 8000;
const SHOWN_CASES = 10;
const OTHER_CASE_CHARS = 300;
const UNREAD_PASS = 'The log shows that this test passed, but the benchmark could not read that result.';

interface Explanation {
  readonly failure?: Failure;
  readonly durationMs?: number;
}

export function explain(test: TestResult, index: CaseIndex): Explanation {
  const cases = index.casesOf(test.id);
  const durations = cases.flatMap(({ durationMs }) => durationMs ?? []);
  const durationMs = durations.length > 0 ? Math.round(durations.reduce((a, b) => a + b)) : undefined;
  if (!isFailure(test)) return { durationMs };

  if (cases.length > 0 && test.status === 'missing' && cases.every(({ status }) => status === 'passed')) {
    return { failure: { message: paragraphs(UNREAD_PASS, test.message), frames: [] }, durationMs };
  }

  const given = test.message ? traceFailure(test.message) : undefined;
  const logged = mergeCases(test.id, cases) ?? (cases.length > 0 ? undefined : notRun(test, index));
  if (!given || !logged) return { failure: given ?? logged, durationMs };
  if (given.frames.length > 0) return { failure: cases.length > 0 ? logged : given, durationMs };
  const note = logged.message.includes(given.message) ? undefined : given.message;
  return { failure: { ...logged, message: paragraphs(logged.message, note) }, durationMs };
}

function notRun(test: TestResult, index: CaseIndex): Failure | undefined {
  const { failure, scope } = index.breakageOf(test) ?? {};
  if (!failure) return undefined;
  const note = scope
    ? `This error in ${scope} kept the test from running.`
    : 'The run ended here, without a result for this test.';
  return { ...failure, message: paragraphs(failure.message, scope === test.id ? undefined : note) };
}

/** The first failing case in full, then a line for each. */
function mergeCases(id: string, cases: readonly Case[]): Failure | undefined {
  const failing = cases.filter(({ failure }) => failure?.message);
  const first = failing[0]?.failure;
  if (!first) return undefined;

  const listed = testPath(id);
  // What a case's id adds to the listed one. A parameter that the list has cut short is given whole.
  const label = (each: Case): string => {
    const { names, parameter = '' } = parseTestId(each.id);
    if (each.aliases?.includes(id)) return '';
    if (each.alias === id) return cases.length > 1 ? `${names.at(-1)} ${parameter}`.trim() : parameter;
    const isCut = cases.length > 1 && parameter !== '' && parameter !== listed.at(-1);
    return testPath(each.id).slice(listed.length).join(' ') || (isCut ? parameter : '');
  };
  if (failing.length === 1 && failing.every((each) => label(each) === '')) return first;
  const lines = failing.slice(0, SHOWN_CASES).map((each) => {
    const reason = each.failure?.message.split('\n', 1)[0];
    return clip(`  ${label(each) || each.id}: ${reason}`, OTHER_CASE_CHARS);
  });
  const more = failing.length > SHOWN_CASES ? [`  and ${failing.length - SHOWN_CASES} more`] : [];
  const list = ['Failing cases:', ...lines, ...more].join('\n');
  return { ...first, message: paragraphs(clip(first.message, MESSAGE_CHARS / 2), list) };
}
