import { javascriptFailure } from '../failures/javascript';
import type { Breakage, Case, Report } from '../report';
import { matchLine } from '../text';

/** A project's display name may come before the path, and the time and heap size after it. */
const FILE = /^ ?(?:PASS|FAIL) +(?:.+ )??(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$/;
const RESULT = /^((?: {2})+)(?:([✓√✕×])|○ skipped|✎ todo) (.*?)(?: \(([\d.]+) ?(m?s)\))?$/;
const SUITE = /^((?: {2})+)(\S.*)$/;
const FAILURE = /^ {2}● (.+)$/;
const FILE_FAILURE = 'Test suite failed to run';
const NOT_A_TEST = new Set([FILE_FAILURE, 'Console']);

export interface JestResult extends Case {
  readonly status: 'passed' | 'failed' | 'skipped';
}

/** Takes the lines of `jest --verbose` in turn. It prints a tree of results straight under each file's name. */
export function jestResults(): (line: string) => JestResult | undefined {
  let file: string | undefined;
  let suites: string[] = [];
  return (line) => {
    const started = matchLine(FILE, line)?.[1];
    if (started) [file, suites] = [started, []];
    else if (!line.startsWith('  ') || FAILURE.test(line)) file = undefined;
    if (started || file === undefined) return undefined;

    const [, indent, mark, title, time, unit] = matchLine(RESULT, line) ?? [];
    if (indent === undefined) {
      const [, depth = '', suite = ''] = matchLine(SUITE, line) ?? [];
      suites = [...suites.slice(0, depth.length / 2 - 1), suite];
      return undefined;
    }
    return {
      ...named(file, [...suites.slice(0, indent.length / 2 - 1), title ?? '']),
      status: mark === undefined ? 'skipped' : '✓√'.includes(mark) ? 'passed' : 'failed',
      durationMs: time === undefined ? undefined : Number(time) * (unit === 's' ? 1000 : 1),
    };
  };
}

/** Lists name a test by its title alone, or by all its titles with one of these between them. */
function named(file: string, titles: readonly string[]): Pick<Case, 'id' | 'aliases'> {
  const aliases = [titles.at(-1) ?? '', ...[' ', ' > ', ' › ', ' - '].map((mark) => titles.join(mark))];
  return { id: [file, ...titles].join('::'), aliases: [...new Set(aliases)] };
}

/** Without `--verbose`, only failed tests are named. */
export function readJest(lines: readonly string[]): Report {
  const resultOf = jestResults();
  const cases: Case[] = lines.flatMap((line) => resultOf(line) ?? []);
  const breakages: Breakage[] = [];
  for (const { file, title, text } of failuresIn(lines)) {
    const failure = javascriptFailure(text);
    if (title === FILE_FAILURE) breakages.push({ kind: 'import', scope: file, fatal: false, failure });
    if (!NOT_A_TEST.has(title)) cases.push({ ...named(file, title.split(' › ')), status: 'failed', failure });
  }
  return { cases, breakages };
}

function failuresIn(lines: readonly string[]): { file: string; title: string; text: string[] }[] {
  const failures = [];
  let file: string | undefined;
  let text: string[] | undefined;
  for (const line of lines) {
    file = line.startsWith('Test Suites: ') ? undefined : (matchLine(FILE, line)?.[1] ?? file);
    const title = matchLine(FAILURE, line)?.[1];
    if (file && title) failures.push({ file, title, text: (text = []) });
    else if (line === '' || line.startsWith('    ')) text?.push(line.slice(4));
    else text = undefined;
  }
  return failures;
}
