import { readUnittest } from '../../reports/formats/unittest';
import { parseTestId } from '../../reports/test-id';
import type { ChosenTest, Command, OutputReader, Runner, Selection, TaskTests } from '../runner';
import { streamed } from './progress';

const DEFAULT: Command = { argv: ['python3', '-m', 'unittest'] };
const KEPT_FLAGS = /^(?:-[bcf]|--(?:buffer|catch|failfast|locals))$/;
const ENDING = /(?:ok|FAIL|ERROR|failure|success|['"])$/;
/** Its tests run only through the classes that inherit them. */
const ABSTRACT_CLASS = /Mixin|^Base|Base$|^Abstract/;

export const unittest: Runner = {
  name: 'unittest',

  serves: (task) =>
    commandOf(task) !== undefined ||
    (task.commands.length === 0 &&
      task.hiddenPaths.some((path) => path.endsWith('.py')) &&
      task.ids.some((id) => parseTestId(id).spelling === 'unittest')),

  invocation(task, selection) {
    const command = commandOf(task) ?? DEFAULT;
    const start = command.argv.indexOf('unittest') + 1;
    const own = command.argv.slice(start);
    // CPython's own tests are a package of its standard library.
    const labels = labelsOf(selection, /^Lib\//);
    const wanted = labels ? [...own.filter((word) => KEPT_FLAGS.test(word)), ...labels] : own;
    return { commands: [{ ...command, argv: [...command.argv.slice(0, start), ...wanted, '-v'] }] };
  },

  reader: unittestReader,
};

export function unittestReader(): OutputReader {
  return streamed(readUnittest, ENDING);
}

/** Dotted names, from the folder that `top` matches. Undefined if a test is known only by a docstring, in no file. */
export function labelsOf({ tests, files }: Selection, top: RegExp): string[] | undefined {
  const moduleOf = (path: string): string =>
    path
      .replace(top, '')
      .replace(/(?:\/__init__)?\.py$/, '')
      .replaceAll('/', '.');
  const labelOf = ({ id, path, names = [] }: ChosenTest): string | undefined => {
    const test = parseTestId(id);
    if (test.spelling === 'unittest') return [test.unit, ...test.names].join('.');
    if (test.spelling === 'pytest') return [moduleOf(test.unit), ...test.names].join('.');
    return path && [moduleOf(path), ...(ABSTRACT_CLASS.test(names[0] ?? '') ? [] : names)].join('.');
  };
  const labels = [...files.map(moduleOf), ...tests.map(labelOf)];
  return labels.every((label) => label !== undefined) ? [...new Set(labels)] : undefined;
}

function commandOf({ commands }: TaskTests): Command | undefined {
  return commands.find(
    ({ argv }) => argv.includes('unittest') && argv[argv.indexOf('unittest') - 1] === '-m',
  );
}
