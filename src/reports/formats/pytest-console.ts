import { append } from '../../model/multimap';
import type { TestStatus } from '../../model/score';
import { pythonFailure } from '../failures/python';
import type { Breakage, Case, Failure, Report } from '../report';
import { parseTestId } from '../test-id';
import { matchLine, paragraphs, printedOutput } from '../text';
import { splitSessions, type Section, type Session } from './pytest-sessions';

const STATUSES: Readonly<Record<string, TestStatus>> = {
  PASSED: 'passed',
  XPASS: 'passed',
  FAILED: 'failed',
  SUBFAILED: 'failed',
  ERROR: 'error',
  SKIPPED: 'skipped',
  XFAIL: 'skipped',
};
const WORD = `(${Object.keys(STATUSES).join('|')})`;
const SUBTEST = String.raw`(?:[[(].*?[\])])?`;
const ID = String.raw`([^\s[:]+::[^\s[]+(?:\[.*?\])?)`;
const SUMMARY_LINE = new RegExp(String.raw`^${WORD}${SUBTEST} ${ID}(?: - (.*)| *)$`);
const VERBOSE_LINE = new RegExp(String.raw`^${ID}(?: <- \S+)? ${WORD}\b`);
const XDIST_LINE = new RegExp(String.raw`^\[gw\d+\](?: \[[ \d%/]+\])? ${WORD}${SUBTEST} ${ID} *$`);
const UNCOLLECTED_LINE = /^ERROR (\S+\.py)(?: - (.*))?$/;
const ONE_LINE_FAILURE = /^(\/\S+):(\d+): (.+)$/;
const TEST_FILE = /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/;
const LOAD_ERROR = /^(?:ImportError while loading conftest|Error while loading plugin) /;
const INTERNAL_ERROR = 'INTERNALERROR> ';

export function readPytestConsole(lines: readonly string[]): Report {
  const sessions = splitSessions(lines);
  return { cases: sessions.flatMap(casesOf), breakages: sessions.flatMap(breakagesOf) };
}

function casesOf({ progress, sections, unheaded, summary }: Session): Case[] {
  const verbose = progress.flatMap(verboseCase);
  const summarised = summary.flatMap(summaryCase);
  const waiting = idsByHeading(summarised, verbose);
  const explained = sections
    .filter(({ heading }) => !heading.startsWith('ERROR collecting '))
    .map((section): Case => {
      const [, stage, name = ''] = /^(?:ERROR at (\w+) of )?(.*)$/s.exec(section.heading) ?? [];
      const [, test = name, subtest] = /^([\w.]+) ([[(].*)$/.exec(name) ?? [];
      const status = stage ? 'error' : 'failed';
      const failure = failureOf(section, stage ? `Raised during ${stage}.` : subtest && `Subtest ${subtest}`);
      return { id: waiting.get(`${status} ${test}`)?.shift() ?? idFromStack(test, failure), status, failure };
    });
  return [...verbose, ...explained, ...oneLineCases(unheaded, summarised), ...summarised];
}

/** A heading names no file. Sections come in the order of the results, which tells namesakes apart. */
function idsByHeading(summarised: readonly Case[], verbose: readonly Case[]): Map<string, string[]> {
  const ids = new Map<string, string[]>();
  for (const status of ['failed', 'error']) {
    const listed = summarised.some((each) => each.status === status) ? summarised : verbose;
    for (const { id } of listed.filter((each) => each.status === status)) {
      const { names, parameter = '' } = parseTestId(id);
      append(ids, `${status} ${names.join('.')}${parameter}`, id);
    }
  }
  return ids;
}

function verboseCase(line: string): Case[] {
  if (!line.includes('::')) return [];
  const xdist = matchLine(XDIST_LINE, line);
  const [, id, word = ''] = xdist ? ['', xdist[2], xdist[1]] : (matchLine(VERBOSE_LINE, line) ?? []);
  const status = STATUSES[word];
  return id && status ? [{ id, status }] : [];
}

function summaryCase(line: string): Case[] {
  // With `-vv` the message is not shortened, and it may be very long.
  const [, word = '', id, message] = matchLine(SUMMARY_LINE, line.slice(0, 1000)) ?? [];
  const status = STATUSES[word];
  if (!id || !status) return [];
  const explains = message !== undefined && (status === 'failed' || status === 'error');
  return [{ id, status, failure: explains ? { message, frames: [] } : undefined }];
}

function oneLineCases(lines: readonly string[], summarised: readonly Case[]): Case[] {
  const failures = lines.flatMap((text): Failure[] => {
    const [, path, line, message = ''] = matchLine(ONE_LINE_FAILURE, text) ?? [];
    return path ? [{ ...pythonFailure([message]), frames: [{ path, line: Number(line) }] }] : [];
  });
  const failed = summarised.filter(({ status }) => status === 'failed');
  return failed.length === failures.length
    ? failed.map((each, index) => ({ ...each, failure: failures[index] }))
    : [];
}

function failureOf({ traceback, output }: Section, note?: string): Failure {
  const failure = pythonFailure(traceback.filter((line) => !/^\[gw\d+\] /.test(line)));
  const message = paragraphs(failure.message, note, printedOutput(output));
  return { ...failure, message };
}

/** For a run that lists no results at all. */
function idFromStack(heading: string, { frames }: Failure): string {
  const file = frames.findLast(({ path }) => TEST_FILE.test(path))?.path;
  const name = heading.replace(/^[^[]*/, (names) => names.replaceAll('.', '::'));
  return file ? `${file}::${name}` : name;
}

function breakagesOf({ progress, sections, unheaded, summary }: Session): Breakage[] {
  const isInterruption = (line: string): boolean =>
    /^!+ Interrupted: \d+ errors? during collection/.test(line);
  const last = sections.at(-1);
  // Asked for a test by id in a file that it cannot collect, pytest stops without saying "Interrupted".
  const ranNothing = /\bcollected .* \/ \d+ error/.test(progress.findLast((line) => line.trim()) ?? '');
  const interrupted =
    ranNothing ||
    [summary, unheaded, last?.traceback, last?.output].some((part) => part?.some(isInterruption));
  const uncollected = sections.flatMap((section): Breakage[] => {
    const scope = /^ERROR collecting (.*)$/.exec(section.heading)?.[1];
    if (scope === undefined) return [];
    const whole = scope === 'test session' || scope === '.';
    const failure = failureOf(section);
    return [{ kind: 'import', scope: whole ? undefined : scope, fatal: whole || interrupted, failure }];
  });
  // `--tb=no` prints no sections, and names such a file in the summary alone.
  const named = (sections.length > 0 ? [] : summary).flatMap((line): Breakage[] => {
    const [, scope, message = 'The file could not be collected.'] = matchLine(UNCOLLECTED_LINE, line) ?? [];
    return scope ? [{ kind: 'import', scope, fatal: interrupted, failure: { message, frames: [] } }] : [];
  });
  return [...uncollected, ...named, ...loadErrors(progress), ...internalErrors(progress)];
}

function loadErrors(lines: readonly string[]): Breakage[] {
  const start = lines.findIndex((line) => LOAD_ERROR.test(line));
  if (start < 0) return [];
  const rest = lines.slice(start + 1);
  const end = rest.findIndex((line, index) => !line.startsWith('E ') && rest[index - 1]?.startsWith('E '));
  const failure = pythonFailure(end < 0 ? rest : rest.slice(0, end));
  const message = paragraphs(failure.message, lines[start]);
  return [{ kind: 'import', fatal: true, failure: { ...failure, message } }];
}

function internalErrors(lines: readonly string[]): Breakage[] {
  const marked = lines.filter((line) => line.startsWith(INTERNAL_ERROR));
  const failure = pythonFailure(marked.map((line) => line.slice(INTERNAL_ERROR.length)));
  return marked.length > 0 ? [{ kind: 'runner', fatal: true, failure }] : [];
}
