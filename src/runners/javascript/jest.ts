import { posix } from 'node:path';
import { jestResults } from '../../reports/formats/jest';
import {
  distinct,
  FILTER_CHARS,
  literally,
  operandsOf,
  optionsBut,
  type OwnCommand,
  seenFrom,
  withArguments,
} from '../own-command';
import type { ChosenTest, Command, Runner, Selection } from '../runner';
import { type Framework, nodeCommands } from './node-command';

const JEST: Framework = {
  program: 'jest',
  sign: /(?:^|\/)(?:jest\.config\.\w+$|__snapshots__\/)/,
  takesValue:
    /^(?:-[ctw]|--(?:config|env|rootDir|roots|projects|selectProjects|reporters|outputFile|maxWorkers|shard|cacheDirectory|setupFiles\w*|collectCoverageFrom|coverage(?:Directory|Provider|Reporters|Threshold)|test(?:NamePattern|PathPatterns?|PathIgnorePatterns|Match|Regex|Timeout|Environment|Runner)))$/,
};
const REPLACED =
  /^(?:-[tb]|--(?:testNamePattern|testPathPatterns?|runTestsByPath|json|outputFile|reporters|verbose|watch|watchAll|bail|shard|coverage\w*|collectCoverage\w*|ci))$/;
/** `--ci` writes no snapshot. The last takes every word after it. */
const FLAGS = ['--verbose', '--ci', '--reporters=default'];
const FILE = /^([^\s:]+\.[cm]?[jt]sx?)(?:::(.+))?$/s;

export const jest: Runner = {
  name: 'Jest',

  serves: (task) => nodeCommands(task, JEST).length > 0,

  invocation(task, selection) {
    const chosen = selection.tests.map(titled);
    const tests = chosen.filter(({ pattern }) => pattern);
    // Some tasks list files in place of tests.
    const files = [
      ...selection.files,
      ...chosen.flatMap(({ pattern, path }) => (!pattern && path ? [path] : [])),
    ];
    const filter = `(?:^| )(?:${distinct(tests.map(({ pattern }) => pattern)).join('|')})$`;
    const paths = tests.flatMap(({ path }) => path ?? []);

    const commands = nodeCommands(task, JEST).flatMap((command): Command[] => {
      const run = (targets: readonly string[], options: readonly string[]): Command =>
        withArguments(command, [
          ...targets,
          ...optionsBut(REPLACED, command),
          ...options,
          ...coverageFlags(selection),
          ...FLAGS,
        ]);
      const own = operandsOf(command);
      // A file that was found by a title may hold only a namesake, whereas the task's own are sure to hold the test.
      const isPlaced =
        paths.length === tests.length && (own.length === 0 || tests.every(({ isSure }) => isSure));
      const targets = isPlaced ? patternsOf(paths, command) : own;
      return [
        ...(tests.length > 0 ? [run(targets, filter.length > FILTER_CHARS ? [] : ['-t', filter])] : []),
        ...(files.length > 0 ? [run(patternsOf(files, command), [])] : []),
      ];
    });
    return { commands: distinct(commands) };
  },

  reader({ ids }) {
    const [listed, resultOf] = [new Set(ids), jestResults()];
    return (line) => {
      const { id, aliases, status } = resultOf(line) ?? {};
      return id && status ? [{ id, alias: aliases?.find((alias) => listed.has(alias)), status }] : [];
    };
  },
};

/** A file that is named is reported even if no test loads it. The project's thresholds are for all its tests. */
function coverageFlags({ covered }: Selection): string[] {
  if (!covered) return ['--coverage=false'];
  const globs = distinct(covered.map((path) => `**/${posix.basename(path).replace(/[^\w.-]/g, '?')}`));
  return [
    ...['--coverage', '--coverageReporters=lcovonly', '--coverageThreshold={}'],
    ...globs.map((glob) => `--collectCoverageFrom=${glob}`),
  ];
}

/** Jest matches a test's titles joined by spaces. A list may join them otherwise, or give only the last. */
function titled({ id, path }: ChosenTest): { path?: string; pattern?: string; isSure: boolean } {
  const [, file, titles] = FILE.exec(id) ?? [];
  const title = file ? titles : id;
  const pattern =
    title &&
    literally(title)
      .replace(/ ([>›-]) /g, '(?: $1)? ')
      .replaceAll('::', '(?:::| )');
  return { path: file ?? path, pattern, isSure: file !== undefined };
}

/** Jest reads each as a regular expression. */
function patternsOf(paths: readonly string[], command: OwnCommand): string[] {
  return distinct(paths).map((path) => `/${literally(seenFrom(command, path))}$`);
}
