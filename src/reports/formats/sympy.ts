import type { TestStatus } from '../../model/score';
import { pythonFailure } from '../failures/python';
import { type Breakage, type Case, EMPTY_REPORT, type Report, type Running } from '../report';
import { matchLine } from '../text';

const START = /^=+ test process starts =+$/;
const END = /^=* ?tests finished: /;
const FILE = /^(\S+\.py)\[(?:\d+|\?)\]/;
const STARTED = /^(test_\w+)(?: |$)/;
const FILE_RESULT = /\[(?:OK|FAIL)\]$/;
const RESULT = /(?:^| )(ok|[FEfXsTKw])$/;
const RULE = /^_{20,}$/;
/** A heading as wide as the terminal has no underscores around it. */
const HEADING = /^_* (\S+?)(?::(\w+))? ?_*$/;
const STATUSES: Readonly<Record<string, TestStatus>> = { ok: 'passed', X: 'passed', F: 'failed', E: 'error' };

/** What SymPy's own runner, `bin/test`, prints. Its tests also go by their bare names. */
export function readSympy(lines: readonly string[]): Report {
  const start = lines.findIndex((line) => matchLine(START, line));
  if (start < 0) return EMPTY_REPORT;

  const run = lines.slice(start);
  const { cases } = readProgress(run);
  const statuses = new Map(cases.map(({ id, status }) => [id, status]));
  const breakages: Breakage[] = [];
  for (const section of sectionsOf(run)) {
    const [, file, name] = matchLine(HEADING, section[0]) ?? [];
    const failure = pythonFailure(section);
    if (failure.frames.length === 0) continue;
    // A file that raises as it loads is reported under the name of the test before it, or under none.
    const outermost = failure.frames.findLast(({ path }) => !path.endsWith('/runtests.py'));
    if (name === undefined || outermost?.name === '<module>') {
      breakages.push({ kind: 'import', scope: outermost?.path, fatal: false, failure });
    } else {
      const id = `${file}::${name}`;
      cases.push({ id, alias: name, status: statuses.get(id) === 'error' ? 'error' : 'failed', failure });
    }
  }
  return { cases, breakages };
}

export function runningInSympy(lines: readonly string[]): Running | undefined {
  return lines.some((line) => matchLine(START, line)) ? readProgress(lines).running : undefined;
}

/** Whatever a test prints comes between its name and its result. */
function readProgress(lines: readonly string[]): { cases: Case[]; running: Running } {
  const cases: Case[] = [];
  let file: string | undefined;
  let name: string | undefined;
  for (const line of lines) {
    const entered = matchLine(FILE, line)?.[1];
    if (entered !== undefined || RULE.test(line)) [file, name] = [entered, undefined];
    if (file === undefined) continue;
    name = matchLine(STARTED, line)?.[1] ?? name;
    const mark = name && matchLine(RESULT, line.replace(FILE_RESULT, '').trimEnd())?.[1];
    if (mark) {
      cases.push({ id: `${file}::${name}`, alias: name, status: STATUSES[mark] ?? 'skipped' });
      name = undefined;
    }
    if (FILE_RESULT.test(line)) [file, name] = [undefined, undefined];
  }
  return { cases, running: { file, test: name && `${file}::${name}` } };
}

function sectionsOf(lines: readonly string[]): string[][] {
  const sections: string[][] = [];
  let section: string[] | undefined;
  for (const line of lines) {
    if (RULE.test(line)) sections.push((section = []));
    else if (END.test(line)) section = undefined;
    else section?.push(line);
  }
  return sections;
}
