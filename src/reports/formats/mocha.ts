import { javascriptFailure } from '../failures/javascript';
import type { Breakage, Case, Failure, Report } from '../report';
import { matchLine } from '../text';

/** Other producers of TAP put a dash before the title. */
const RESULT = /^(not )?ok \d+ (?!- )(.+?)( # SKIP -)?$/;
const HOOK = /^(.*?) ?"(?:before|after) (?:all|each)" hook\b/;
const LOAD_ERROR = /^(?: Exception during run: )?(\w*Error\b.*)$/;
const MOCHA_FRAME = /^\s+at .*node_modules\/mocha\/lib\//;

export interface MochaResult extends Case {
  readonly status: 'passed' | 'failed' | 'skipped';
}

/** Its id is the full title, from which the TAP reporter has removed every `#`. */
export function mochaResult(line: string): MochaResult | undefined {
  const [, not, id, skip] = matchLine(RESULT, line) ?? [];
  if (id === undefined || HOOK.test(id)) return undefined;
  return { id: id.trim(), status: not ? 'failed' : skip ? 'skipped' : 'passed' };
}

/** What `mocha --reporter tap` prints. */
export function readMocha(lines: readonly string[]): Report {
  const cases: Case[] = [];
  const breakages: Breakage[] = [];
  lines.forEach((line, index) => {
    const [, not, title] = matchLine(RESULT, line) ?? [];
    if (title === undefined) return;
    const failure = not ? failureAfter(lines, index) : undefined;
    const result = mochaResult(line);
    if (result) cases.push({ ...result, failure });
    else if (failure)
      breakages.push({ kind: 'fixture', scope: HOOK.exec(title)?.[1] || undefined, fatal: false, failure });
  });
  return { cases, breakages: cases.length + breakages.length > 0 ? breakages : loadFailure(lines) };
}

/** The reporter prints the error's message, and then its stack, which begins with the message again. */
function failureAfter(lines: readonly string[], index: number): Failure {
  const text = indentedAfter(lines, index).map((line) => line.slice(2));
  const [first = ''] = text;
  const again = text.findIndex((line, at) => at > 0 && line.endsWith(`: ${first}`));
  const isAssertion = text[again]?.startsWith('AssertionError');
  return javascriptFailure(
    again < 0 ? text : [isAssertion ? first : (text[again] ?? ''), ...text.slice(again + 1)],
  );
}

/** Mocha loads every file before it runs any test. */
function loadFailure(lines: readonly string[]): Breakage[] {
  const frame = lines.findIndex(
    (line) => matchLine(MOCHA_FRAME, line) ?? line.startsWith(' Exception during run: '),
  );
  const start = frame < 0 ? -1 : lines.findIndex((line) => matchLine(LOAD_ERROR, line));
  if (start < 0) return [];
  const failure = javascriptFailure([
    LOAD_ERROR.exec(lines[start] ?? '')?.[1] ?? '',
    ...lines.slice(start + 1, start + 100),
  ]);
  return [{ kind: 'import', fatal: true, failure }];
}

function indentedAfter(lines: readonly string[], index: number): string[] {
  let end = index + 1;
  while (lines[end]?.startsWith('  ')) end++;
  return lines.slice(index + 1, end);
}
