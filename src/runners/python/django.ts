import type { Command, Runner, TaskTests } from '../runner';
import { labelsOf, unittestReader } from './unittest';

const SCRIPT = 'tests/runtests.py';
/** Parallel workers report their tests in bursts, and cannot pass some tracebacks on. */
const DEFAULT: Command = { argv: ['python3', SCRIPT, '--settings=test_sqlite', '--parallel', '1'] };
const TAKES_VALUE = /^(?:-[vk]|--(?:verbosity|settings|parallel|tag|exclude-tag|shuffle|selenium))$/;

/** The runner of Django's own test suite. */
export const django: Runner = {
  name: "Django's runtests.py",

  serves: (task) =>
    commandOf(task) !== undefined ||
    (task.commands.length === 0 && task.paths.includes(SCRIPT) && task.paths.includes('django/__init__.py')),

  invocation(task, selection) {
    const command = commandOf(task) ?? DEFAULT;
    const start = command.argv.findIndex(isScript) + 1;
    const options = command.argv.filter(
      (word, index, argv) => index < start || word.startsWith('-') || TAKES_VALUE.test(argv[index - 1] ?? ''),
    );
    const labels = labelsOf(selection, /^tests\//);
    // The task's own labels reach every test that it lists.
    const argv = labels ? [...options, ...labels] : command.argv;
    return { commands: [{ ...command, argv: argv.toSpliced(start, 0, ...verbosityFor(argv)) }] };
  },

  reader: unittestReader,
};

function verbosityFor(argv: readonly string[]): string[] {
  return argv.some((word) => /^(?:-v|--verbosity)/.test(word)) ? [] : ['--verbosity', '2'];
}

function isScript(word: string): boolean {
  return word === SCRIPT || word.endsWith(`/${SCRIPT}`);
}

function commandOf({ commands, paths }: TaskTests): Command | undefined {
  return paths.includes('django/__init__.py') ? commands.find(({ argv }) => argv.some(isScript)) : undefined;
}
