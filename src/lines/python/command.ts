import { posix } from 'node:path';
import { pytestArgumentsAt } from '../../runners/python/pytest';
import type { Command } from '../../runners/runner';
import launch from './launch.sh';

const TAKES_VALUE = /^--(?:concurrency|context|data-file|debug|include|omit|rcfile|source)$/;

/** The command, with our hooks in `folder` on its module path and with no `coverage run` of its own. */
export function measured(command: Command, folder: string, python: string): Command {
  const argv = withoutCoverageRun(command.argv, python);
  const start = pytestArgumentsAt(argv);
  const hooked = start > 0 ? argv.toSpliced(start, 0, '-p', 'benchside_pytest') : argv;
  return { ...command, argv: ['sh', '-c', launch, 'benchside', folder, ...hooked] };
}

/** A thread has one tracer, so that one would take the place of ours. */
export function withoutCoverageRun(argv: readonly string[], python: string): readonly string[] {
  const at = argv.findIndex(
    (word, index) => /^coverage[-\d.]*$/.test(posix.basename(word)) && argv[index + 1] === 'run',
  );
  if (at < 0) return argv;
  const rest = argv.slice(at + 2);
  const isOption = (word: string, index: number): boolean =>
    (word.startsWith('-') && !/^(?:-m|--module)$/.test(word)) || TAKES_VALUE.test(rest[index - 1] ?? '');
  const [first = '', ...others] = rest.slice(rest.findIndex((word, index) => !isOption(word, index)));
  const program = argv[at - 1] === '-m' ? argv.slice(0, at - 1) : [...argv.slice(0, at), python];
  return [...program, first === '--module' ? '-m' : first, ...others];
}
