import { posix } from 'node:path';
import {
  afterProgram,
  distinct,
  FILTER_CHARS,
  optionsBut,
  type OwnCommand,
  ownCommands,
  projectOf,
  seenFrom,
  type Syntax,
  withArguments,
} from './own-command';
import type { ChosenTest, Command, OutputReader, Runner, TaskTests } from './runner';

const SYNTAX: Syntax = {
  argumentsAt(argv) {
    const after = afterProgram(argv, /^cargo$/);
    const subcommand = argv.findIndex((word, index) => index >= after && !/^[-+]/.test(word));
    return after > 0 && argv[subcommand] === 'test' ? subcommand + 1 : 0;
  },
  takesValue:
    /^(?:-[pFjZ]|--(?:package|exclude|test|bin|example|bench|features|jobs|profile|target|target-dir|manifest-path|config|color|message-format|skip|test-threads|format))$/,
};
/** Each changes how results are printed, or is given anew. */
const REPLACED = /^(?:-q|--(?:quiet|no-fail-fast|exact|no-?capture|skip|format|message-format|color)|--)$/;
const TARGETS =
  /^(?:-p|--(?:package|exclude|workspace|all|manifest-path|lib|bins?|tests?|examples?|bench(?:es)?|doc|all-targets))$/;
const TEST_BINARY = /^tests\/([^/]+)(?:\.rs$|\/)/;
const DOC_TEST = /\.rs - (?:(\S+) )?\(line \d+\)/;

const BINARY = /^\s+(?:Running .*deps\/([\w-]+)-[0-9a-f]+\)?|Doc-tests ([\w-]+))$/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (ok|FAILED|ignored)(?:, .*)?$/;

export const cargo: Runner = {
  name: 'cargo test',

  serves: (task) =>
    task.commands.length > 0
      ? ownCommands(task, SYNTAX).length > 0
      : task.paths.includes('Cargo.toml') && task.ids.some((id) => /^[\w-]+(?:::\w+)+$/.test(id)),

  invocation(task, { tests, files }) {
    const own = ownCommands(task, SYNTAX);
    const base = own[0] ?? { argv: ['cargo', 'test', '--offline'], args: [] };
    const [listed, paths] = [new Set(task.ids), new Set(task.paths)];
    const aimedAt = (path: string | undefined): Command => halves(base, TARGETS, targetOf(path, base, paths));

    const groups = new Map<string, { command: Command; tests: ChosenTest[] }>();
    for (const test of tests.filter(({ id }) => !DOC_TEST.test(id))) {
      // The task's own commands reach every test that it lists, with the features that it needs.
      const isReached = own.length > 0 && (listed.has(test.id) || !test.path);
      for (const command of isReached ? distinct(own.map((each) => halves(each))) : [aimedAt(test.path)]) {
        const key = JSON.stringify(command);
        if (!groups.has(key)) groups.set(key, { command, tests: [] });
        groups.get(key)?.tests.push(test);
      }
    }
    const commands = [
      ...[...groups.values()].map((group) => withArguments(group.command, exactly(group.tests))),
      ...files.map((path) => withArguments(aimedAt(path), moduleOf(path, paths))),
      // rustdoc splits its arguments at spaces, so a doc test is chosen by its item.
      ...tests.flatMap(({ id }) => {
        const doc = DOC_TEST.exec(id);
        return doc
          ? [
              withArguments(
                halves(base, /^--(?:lib|bins?|tests?|all-targets|doc)$/, ['--doc']),
                doc[1] ? [doc[1]] : [],
              ),
            ]
          : [];
      }),
    ];
    return { commands: distinct(commands) };
  },

  reader,
};

/** Cargo's options and then the test harness's, ready for filters. */
function halves(command: OwnCommand, dropped = /^$/, added: readonly string[] = []): Command {
  const args = command.args.filter(({ name = '' }) => !dropped.test(name));
  const at = args.findIndex(({ name }) => name === '--');
  const [own = [], harness = []] = (at < 0 ? [args] : [args.slice(0, at), args.slice(at)]).map((half) =>
    optionsBut(REPLACED, { ...command, args: half }),
  );
  return withArguments(command, [...own, ...added, '--no-fail-fast', '--', ...harness]);
}

/** Lists spell `a::b` both for the test `b` of the binary `a`, and for a test in the module `a`. */
function exactly(tests: readonly ChosenTest[]): string[] {
  const names = distinct(tests.flatMap(({ id }) => [id, id.replace(/^.*?::/, '')]));
  return names.join(' ').length > FILTER_CHARS ? [] : ['--exact', ...names];
}

function placeOf(path: string, paths: ReadonlySet<string>): { folder: string; inside: string } {
  const folder = projectOf(path, ['Cargo.toml'], paths);
  return { folder, inside: posix.relative(posix.join('/', folder), posix.join('/', path)) };
}

/** A package that gathers its tests into one binary makes modules of the files beside that binary's. */
function binaryOf(path: string, paths: ReadonlySet<string>): string | undefined {
  const { folder, inside } = placeOf(path, paths);
  const name = TEST_BINARY.exec(inside)?.[1];
  const has = (file: string): boolean => paths.has(posix.join(folder, 'tests', file));
  const isGathered = ['tests.rs', 'main.rs', 'mod.rs'].some(has);
  return name && !isGathered && (has(`${name}.rs`) || has(`${name}/main.rs`)) ? name : undefined;
}

function targetOf(path: string | undefined, command: Command, paths: ReadonlySet<string>): string[] {
  if (path === undefined) return ['--workspace', '--tests'];
  const manifest = seenFrom(command, posix.join(placeOf(path, paths).folder, 'Cargo.toml'));
  const binary = binaryOf(path, paths);
  return ['--manifest-path', manifest, ...(binary ? ['--test', binary] : ['--tests'])];
}

/** The filter for the tests of one file. A binary's root has none. */
function moduleOf(path: string, paths: ReadonlySet<string>): string[] {
  const parts = placeOf(path, paths)
    .inside.replace(/\.rs$/, '')
    .split('/')
    .slice(binaryOf(path, paths) ? 2 : 1);
  const name = parts.filter((part) => part !== 'mod').at(-1);
  return name === undefined || /^(?:lib|main|tests)$/.test(name) ? [] : [`${name}::`];
}

function reader({ ids }: TaskTests): OutputReader {
  const listed = new Set(ids);
  let binary: string | undefined;
  return (line) => {
    binary = BINARY.exec(line)?.slice(1).find(Boolean) ?? binary;
    const [, name, word] = RESULT.exec(line) ?? [];
    if (name === undefined) return [];
    const status = word === 'ok' ? 'passed' : word === 'FAILED' ? 'failed' : 'skipped';
    return [{ id: binary ? `${binary}::${name}` : name, ...(listed.has(name) && { alias: name }), status }];
  };
}
