import { readSympy } from '../../reports/formats/sympy';
import { parseTestId } from '../../reports/test-id';
import type { Command, Runner, TaskTests } from '../runner';
import { streamed } from './progress';

const SCRIPT = 'bin/test';
const DEFAULT: Command = { argv: ['python3', SCRIPT, '-C'] };
const START = '== test process starts ==';
const FILE = /^\S+\.py\[(?:\d+|\?)\]/;
const ENDING = /(?:^| )(?:ok|[FEfXsTKw])(?: *\[(?:OK|FAIL)\])? *$/;

/** SymPy's own runner. Tasks list its tests by their bare names. */
export const sympy: Runner = {
  name: "SymPy's bin/test",

  serves: (task) =>
    isSympy(task) &&
    (commandOf(task) !== undefined ||
      (task.commands.length === 0 && task.ids.every((id) => parseTestId(id).spelling === 'plain'))),

  invocation(task, { tests, files }) {
    const command = commandOf(task) ?? DEFAULT;
    const options = command.argv.filter((word) => !word.endsWith('.py') && word !== '--verbose');
    const run = (...words: string[]): Command => ({ ...command, argv: [...options, '--verbose', ...words] });
    // A bare name stands for its namesakes in all the task's files.
    const given = command.argv.filter((word) => word.endsWith('.py'));
    const listed = new Set(task.ids);
    const homes = tests.flatMap(({ id, path }) => [
      ...(path ? [path] : []),
      ...(listed.has(id) ? given : []),
    ]);
    const names = tests.map(({ id }) => parseTestId(id).names.at(-1) ?? id);
    const isAll = listed.size > 0 && listed.size === tests.filter(({ id }) => listed.has(id)).length;
    return {
      commands: [
        ...(tests.length > 0 ? [run(...new Set(homes), ...(isAll ? [] : ['-k', ...names]))] : []),
        ...(files.length > 0 ? [run(...files)] : []),
      ],
    };
  },

  reader() {
    let file = '';
    const read = streamed((lines) => readSympy([START, file, ...lines]), ENDING);
    return (line) => {
      file = FILE.exec(line)?.[0] ?? file;
      return read(line);
    };
  },
};

function isSympy({ paths }: TaskTests): boolean {
  return paths.includes(SCRIPT) && paths.includes('sympy/__init__.py');
}

function commandOf({ commands }: TaskTests): Command | undefined {
  return commands.find(({ argv }) => argv.some((word) => word === SCRIPT || word.endsWith(`/${SCRIPT}`)));
}
