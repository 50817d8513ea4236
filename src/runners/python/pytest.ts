import { posix } from 'node:path';
import { readPytestConsole } from '../../reports/formats/pytest-console';
import { append } from '../../model/multimap';
import { parseTestId } from '../../reports/test-id';
import type { ChosenTest, Command, Runner, Selection, TaskTests } from '../runner';
import { arrivalsOf } from './progress';

const DEFAULT: Command = { argv: ['python3', '-m', 'pytest'] };
/** A line for each test as it ends. Twice, so that it outweighs a `-q` in the project's configuration. */
const FLAGS = ['-vv', '--continue-on-collection-errors'];
const QUIET = /^(?:-q+|--quiet)$/;
const TAKES_PATH = /^(?:-[ckmp]|--(?:rootdir|confcutdir|ignore|ignore-glob|deselect|cov|basetemp))$/;
/** Past either, it is quicker to run the files whole. */
const MOST_PROCESSES = 4;
const MOST_IDS = 200;

export const pytest: Runner = {
  name: 'pytest',

  serves: (task) => commandOf(task) !== undefined || task.ids.some((id) => /^[^[]+\.py::/.test(id)),

  invocation(task, selection) {
    const command = commandOf(task) ?? DEFAULT;
    const argv = [...withoutTargets(command.argv, task.paths), ...FLAGS];
    // One id that names no test stops its whole process, and one that the task does not list may be mistyped.
    const listed = new Set(task.ids);
    const isSure = ({ id }: ChosenTest): boolean => listed.size === 0 || listed.has(id);
    const batches = [
      ...batchesOf({ ...selection, tests: selection.tests.filter(isSure) }),
      ...batchesOf({ files: [], tests: selection.tests.filter((test) => !isSure(test)) }),
    ];
    return { commands: batches.map((targets) => ({ ...command, argv: [...argv, ...targets] })) };
  },

  reader() {
    // What follows a banner repeats the results, or quotes the sessions that tests of pytest itself have run.
    let isOver = false;
    return (line) => {
      isOver ||= /^=+ (?:FAILURES|ERRORS|PASSES|short test summary info) /.test(line);
      return isOver ? [] : arrivalsOf(readPytestConsole([line]).cases);
    };
  },
};

/** Where pytest's own arguments start, or 0 in a command that does not run it. */
export function pytestArgumentsAt(argv: readonly string[]): number {
  if (argv.some((word) => ['install', 'add', 'echo', 'which'].includes(word))) return 0;
  if (argv[0] === 'tox') return argv.indexOf('--') + 1;
  return argv.findLastIndex((word) => /^(?:.*\/bin\/)?py\.?test(?:-3)?$/.test(word)) + 1;
}

function commandOf({ commands }: TaskTests): Command | undefined {
  return commands.find(({ argv }) => pytestArgumentsAt(argv) > 0);
}

function withoutTargets(argv: readonly string[], paths: readonly string[]): string[] {
  const isTarget = (word: string): boolean => {
    const folder = posix.join(word, '/');
    return (
      /\.py(?:$|::)|^\/tests\/?$|^\.$/.test(word) || paths.some((p) => p === word || p.startsWith(folder))
    );
  };
  const start = pytestArgumentsAt(argv);
  return argv.filter((word, index) => {
    if (index < start || TAKES_PATH.test(argv[index - 1] ?? '')) return true;
    return word.startsWith('-') ? !QUIET.test(word) : !isTarget(word);
  });
}

/** An id in a file that cannot be imported stops its whole process, so each file's ids get a process. */
function batchesOf({ tests, files }: Selection): string[][] {
  const byFile = new Map<string, string[]>();
  for (const { id, path, names } of tests) {
    const test = parseTestId(id);
    const isNode = test.spelling === 'pytest';
    const file = isNode && !path?.startsWith('/') ? test.unit : path;
    const within = isNode ? nodeOf(id).slice(test.unit.length) : ['', ...(names ?? [])].join('::');
    if (file) append(byFile, file, file + within);
  }
  const isPicked = (ids: readonly string[]): boolean =>
    byFile.size <= MOST_PROCESSES && ids.length <= MOST_IDS;
  const whole = [...byFile].filter(([, ids]) => !isPicked(ids)).map(([file]) => file);
  const picked = [...byFile.values()].filter(isPicked).map(distinctNodes);
  return [...picked, ...apartFromNamesakes([...files, ...whole])];
}

/** Lists cut a parameter at a space, or shorten a path in it. Such a test is run with all its parameters. */
function nodeOf(id: string): string {
  const { parameter = '' } = parseTestId(id);
  const isWhole =
    /^\[(?!\/).*\]$/s.test(parameter) && parameter.split('[').length === parameter.split(']').length;
  return isWhole && !parameter.includes('::') ? id : id.slice(0, id.length - parameter.length);
}

function distinctNodes(nodes: readonly string[]): string[] {
  const all = new Set(nodes);
  return [...all].filter((node) => !node.includes('[') || !all.has(node.slice(0, node.indexOf('['))));
}

/** Outside a package, one process cannot import two test files of the same name. */
function apartFromNamesakes(files: readonly string[]): string[][] {
  const batches: string[][] = [];
  const seen = new Map<string, number>();
  for (const file of files) {
    const count = seen.get(posix.basename(file)) ?? 0;
    seen.set(posix.basename(file), count + 1);
    (batches[count] ??= []).push(file);
  }
  return batches;
}
