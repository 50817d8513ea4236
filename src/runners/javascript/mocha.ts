import { mochaResult } from '../../reports/formats/mocha';
import {
  distinct,
  FILTER_CHARS,
  literally,
  operandsOf,
  optionsBut,
  seenFrom,
  withArguments,
} from '../own-command';
import type { Command, Runner } from '../runner';
import { type Framework, nodeCommands } from './node-command';

const MOCHA: Framework = {
  program: 'mocha',
  sign: /(?:^|\/)(?:\.mocharc\.\w+|mocha\.opts)$/,
  takesValue:
    /^(?:-[fgjnOrRstu]|--(?:f?grep|reporter(?:-options?)?|require|import|loader|timeouts?|slow|ui|config|opts|package|file|ignore|exclude|extension|compilers|retries|jobs|globals?|node-option))$/,
};
const REPLACED = /^(?:-[fgibwOR]|--(?:f?grep|invert|bail|watch|reporter(?:-options?)?|exit))$/;
/** TAP gives each result one line, whatever the tests print. A failed test may leave a server open. */
const FLAGS = ['--reporter', 'tap', '--exit'];
/** A task may name these among its tests, to have them loaded first. */
const SET_UP = /(?:setup|helpers?|bootstrap|init|env)\.[cm]?[jt]s$/i;

export const mocha: Runner = {
  name: 'Mocha',

  serves: (task) => nodeCommands(task, MOCHA).length > 0,

  invocation(task, { tests, files }) {
    const filter = `^(?:${tests.map(({ id }) => patternOf(id)).join('|')})[#\\s]*$`;
    const paths = tests.flatMap(({ path }) => path ?? []);
    const commands = nodeCommands(task, MOCHA).flatMap((command): Command[] => {
      const own = operandsOf(command);
      const only = (chosen: readonly string[]): string[] =>
        distinct([
          ...own.filter((path) => SET_UP.test(path)),
          ...chosen.map((path) => seenFrom(command, path)),
        ]);
      const run = (targets: readonly string[], options: readonly string[]): Command =>
        withArguments(command, [...targets, ...optionsBut(REPLACED, command), ...FLAGS, ...options]);
      // A file that was found by a title may hold only a namesake, whereas the task's own are sure to hold the test.
      const targets = own.length === 0 && paths.length === tests.length ? only(paths) : own;
      return [
        ...(tests.length > 0
          ? [run(targets, filter.length > FILTER_CHARS ? [] : ['--grep', `/${filter}/`])]
          : []),
        ...(files.length > 0 ? [run(only(files), [])] : []),
      ];
    });
    return { commands: distinct(commands) };
  },

  reader: () => (line) => {
    const result = mochaResult(line);
    return result ? [result] : [];
  },
};

/** An id is a title that has lost every `#`, as in `Array #indexOf()`, and Mocha matches the title itself. */
function patternOf(id: string): string {
  return [...id.replaceAll('#', '')].map((character) => `#*${literally(character)}`).join('');
}
