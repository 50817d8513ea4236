import { posix } from 'node:path';
import { goResult } from '../reports/formats/go';
import {
  afterProgram,
  distinct,
  FILTER_CHARS,
  literally,
  operandsOf,
  optionsBut,
  type OwnCommand,
  ownCommands,
  projectOf,
  seenFrom,
  type Syntax,
  withArguments,
} from './own-command';
import type { ChosenTest, Command, Runner } from './runner';

const SYNTAX: Syntax = {
  argumentsAt(argv) {
    const after = afterProgram(argv, /^go$/);
    return after > 0 && argv[after] === 'test' ? after + 1 : 0;
  },
  takesValue:
    /^--?(?:run|skip|count|timeout|tags|p|parallel|cpu|shuffle|vet|exec|mod|modfile|bench|(?:ld|gc|asm)flags|cover(?:mode|pkg|profile))$/,
};
const REPLACED = /^--?(?:v|json|run|skip|count|failfast)$/;
/** Without a count, Go repeats an earlier pass from its cache. */
const FLAGS = ['-v', '-count=1'];
const USUAL: OwnCommand = { argv: ['go', 'test'], env: { GOPROXY: 'off' }, args: [] };

export const go: Runner = {
  name: 'go test',

  serves: (task) =>
    task.commands.length > 0
      ? ownCommands(task, SYNTAX).length > 0
      : task.hiddenPaths.some((path) => path.endsWith('_test.go')),

  invocation(task, { tests, files }) {
    const own = ownCommands(task, SYNTAX);
    const paths = new Set(task.paths);
    const run = (command: OwnCommand, packages: readonly string[], filter: readonly string[]): Command =>
      withArguments(command, [...packages, ...FLAGS, ...filter, ...optionsBut(REPLACED, command)]);
    // A package can be tested only from within its module.
    const inModules = (chosen: readonly string[], filter: readonly string[]): Command[] => {
      const modules = chosen.map((path) => projectOf(path, ['go.mod'], paths));
      return distinct(modules).map((module) => {
        const command = { ...(own[0] ?? USUAL), cwd: module === '.' ? undefined : module };
        const folders = chosen
          .filter((_, index) => modules[index] === module)
          .map((path) => seenFrom(command, posix.dirname(path)));
        return run(
          command,
          distinct(folders).map((folder) => (folder === '.' ? folder : `./${folder}`)),
          filter,
        );
      });
    };

    const placed = tests.filter(({ path }) => path?.endsWith('_test.go'));
    const adrift = tests.filter(({ path }) => !path?.endsWith('_test.go'));
    const anywhere = (own.length > 0 ? own : [USUAL]).map((command) =>
      run(command, command === USUAL ? ['./...'] : operandsOf(command), filterOf(adrift)),
    );
    return {
      commands: distinct([
        ...inModules(
          placed.map(({ path = '' }) => path),
          filterOf(placed),
        ),
        ...(adrift.length > 0 ? anywhere : []),
        // The files of a package are compiled together, and Go cannot run one alone.
        ...inModules(files, []),
      ]),
    };
  },

  reader: () => (line) => {
    const result = goResult(line);
    return result ? [{ id: result.id, status: result.status }] : [];
  },
};

/** Go matches a filter level by level, so only a lone subtest can be chosen without its siblings. */
function filterOf(tests: readonly ChosenTest[]): string[] {
  const levels = tests.map(({ id }) => id.split('/').map(literally));
  const pattern =
    levels.length === 1
      ? levels
          .flat()
          .map((name) => `^${name}$`)
          .join('/')
      : `^(${distinct(levels.map(([name]) => name)).join('|')})$`;
  return pattern.length > FILTER_CHARS ? [] : ['-run', pattern];
}
