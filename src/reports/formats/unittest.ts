import type { TestStatus } from '../../model/score';
import { pythonFailure } from '../failures/python';
import type { Breakage, Case, Report } from '../report';
import { matchLine } from '../text';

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
  const cases = verboseCases(lines);
  const breakages: Breakage[] = [];
  lines.forEach((line, index) => {
    const heading = line === THICK_RULE ? matchLine(HEADING, lines[index + 1]) : null;
    if (!heading) return;
    const [, word = '', name = '', owner = '', subtest = ''] = heading;
    const failure = pythonFailure(tracebackAt(lines, index + 2));
    if (owner.startsWith(LOADER)) breakages.push({ scope: name, fatal: false, failure });
    else if (FIXTURE.test(name)) breakages.push({ scope: owner, fatal: false, failure });
    else cases.push({ id: dottedId(name, owner) + subtest, status: STATUSES[word] ?? 'error', failure });
  });
  return { cases, breakages };
}

/** A docstring, or whatever the test prints, can put its result on a later line than its name. */
function verboseCases(lines: readonly string[]): Case[] {
  const cases: Case[] = [];
  let running: string | undefined;
  for (const line of lines) {
    const [, name, owner = ''] = matchLine(STARTED, line) ?? [];
    if (name) running = FIXTURE.test(name) || owner.startsWith(LOADER) ? undefined : dottedId(name, owner);
    if (line === THICK_RULE) running = undefined;
    // A failed subtest gets an indented line, and is read from its traceback's heading instead.
    if (running === undefined || line.startsWith('  ')) continue;
    const status = STATUSES[matchLine(RESULT, line)?.[1] ?? ''];
    if (status) {
      cases.push({ id: running, status });
      running = undefined;
    }
  }
  return cases;
}

function tracebackAt(lines: readonly string[], afterHeading: number): string[] {
  const start = afterHeading + (lines[afterHeading] === THIN_RULE ? 1 : 2);
  let end = start;
  while (end < lines.length && lines[end] !== THICK_RULE && lines[end] !== THIN_RULE) end++;
  return lines.slice(start, end);
}

function dottedId(method: string, owner: string): string {
  return owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`;
}
