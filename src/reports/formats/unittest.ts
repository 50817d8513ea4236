import type { TestStatus } from '../../model/score';
import { pythonFailure } from '../failures/python';
import type { Breakage, Case, Report, Running } from '../report';
import { matchLine } from '../text';

type Started = Pick<Case, 'id' | 'alias'>;

const DOTS = ' ... ';
const THICK_RULE = '='.repeat(70);
const THIN_RULE = '-'.repeat(70);
const NAME = String.raw`(\w+|[\w.]+(?= \(unittest\.loader)) \(([\w.]+)\)`;
/** Before Python 3.11, a test with a failed subtest left its line open for the next test. */
const STARTED = new RegExp(String.raw`^(?:.* \.\.\. )?${NAME}(?: \.\.\. |$)`);
const RESULT = /(?:^| \.\.\. )(ok|FAIL|ERROR|skipped|expected failure|unexpected success)(?: ['"].*)?$/;
const HEADING = new RegExp(String.raw`^(FAIL|ERROR): ${NAME}( [[(].*)?$`);
const FIXTURE = /^(?:setUp|tearDown)(?:Class|Module)$/;
const LOADER = 'unittest.loader.';
const STATUSES: Readonly<Record<string, TestStatus>> = {
  ok: 'passed',
  FAIL: 'failed',
  ERROR: 'error',
  skipped: 'skipped',
  'expected failure': 'skipped',
  'unexpected success': 'failed',
};

export function readUnittest(lines: readonly string[]): Report {
  const { cases } = readProgress(lines);
  const breakages: Breakage[] = [];
  lines.forEach((line, index) => {
    const heading = line === THICK_RULE ? matchLine(HEADING, lines[index + 1]) : null;
    if (!heading) return;
    const [, word = '', name = '', owner = '', subtest = ''] = heading;
    const docstring = lines[index + 2] === THIN_RULE ? undefined : lines[index + 2];
    const failure = pythonFailure(tracebackAt(lines, index + (docstring === undefined ? 3 : 4)));
    const status = STATUSES[word] ?? 'error';
    if (owner.startsWith(LOADER)) breakages.push({ kind: 'import', scope: name, fatal: false, failure });
    else if (FIXTURE.test(name)) breakages.push({ kind: 'fixture', scope: owner, fatal: false, failure });
    else cases.push({ id: dottedId(name, owner) + subtest, alias: docstring?.trim(), status, failure });
  });
  return { cases, breakages };
}

/** For lines in which no run ends. */
export function runningInUnittest(lines: readonly string[]): Running | undefined {
  const { cases, running } = readProgress(lines);
  return running || cases.length > 0 ? { test: running?.id } : undefined;
}

/** A docstring, or whatever the test prints, can put its result on a later line than its name. */
function readProgress(lines: readonly string[]): { cases: Case[]; running?: Started } {
  const cases: Case[] = [];
  let running: Started | undefined;
  lines.forEach((line, index) => {
    running = line === THICK_RULE ? undefined : startedAt(lines, index, running);
    // A failed subtest gets an indented line, and is read from its traceback's heading instead.
    if (running === undefined || line.startsWith('  ')) return;
    const status = STATUSES[matchLine(RESULT, line)?.[1] ?? ''];
    if (status) {
      cases.push({ ...running, status });
      running = undefined;
    }
  });
  return { cases, running };
}

function startedAt(lines: readonly string[], index: number, before?: Started): Started | undefined {
  const [whole = '', name, owner = ''] = matchLine(STARTED, lines[index]) ?? [];
  if (name === undefined) return before;
  if (FIXTURE.test(name) || owner.startsWith(LOADER)) return undefined;
  if (whole.endsWith(DOTS)) return { id: dottedId(name, owner) };

  // Any line of output can look like `name (word)`, but only a docstring goes on to the dots.
  const next = lines[index + 1] ?? '';
  const dots = next.indexOf(DOTS.trimEnd());
  if (dots < 0) return before;
  const docstring = next.slice(
    0,
    matchLine(RESULT, next) && !STARTED.test(next) ? next.lastIndexOf(DOTS) : dots,
  );
  return { id: dottedId(name, owner), alias: docstring.trim() };
}

function tracebackAt(lines: readonly string[], start: number): string[] {
  let end = start;
  while (end < lines.length && lines[end] !== THICK_RULE && lines[end] !== THIN_RULE) end++;
  return lines.slice(start, end);
}

function dottedId(method: string, owner: string): string {
  return owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`;
}
