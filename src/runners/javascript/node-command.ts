import { afterProgram, type OwnCommand, ownCommands } from '../own-command';
import type { TaskTests } from '../runner';

export interface Framework {
  readonly program: string;
  /** Files that show a repository to use it. */
  readonly sign: RegExp;
  readonly takesValue: RegExp;
}

const SOURCE = /\.[cm]?[jt]sx?$/;
/** Beside one of these, a script may run anything. */
const OTHER_FRAMEWORK = /(?:^|\/)(?:vitest\.(?:config|workspace)|karma\.conf)\.\w+$/;

/** The commands that run this framework: the task's own, or else the usual one. Empty if it is not the task's. */
export function nodeCommands(task: TaskTests, { program, sign, takesValue }: Framework): OwnCommand[] {
  const name = new RegExp(String.raw`^_?${program}(?:\.js)?$`);
  const direct = ownCommands(task, {
    takesValue,
    argumentsAt: (argv) => (argv.includes('install') ? 0 : afterProgram(argv, name)),
  });
  if (direct.length > 0) return direct;

  if (!task.paths.some((path) => sign.test(path)) || task.paths.some((path) => OTHER_FRAMEWORK.test(path)))
    return [];
  if (task.commands.length > 0)
    return ownCommands(task, { takesValue, argumentsAt: afterScript }).map(passingArguments);
  // npx would download what is not installed.
  return task.hiddenPaths.some((path) => SOURCE.test(path))
    ? [{ argv: [`node_modules/.bin/${program}`], args: [] }]
    : [];
}

function afterScript(argv: readonly string[]): number {
  const after = afterProgram(argv, /^(?:npm|yarn|pnpm)$/);
  const script = argv[after] === 'run' ? after + 1 : after;
  return after > 0 && /^test\b/.test(argv[script] ?? '') ? script + 1 : 0;
}

/** npm keeps options for itself unless they follow `--`, which pnpm would pass on. */
function passingArguments(command: OwnCommand): OwnCommand {
  const isNpm = afterProgram(command.argv, /^npm$/) > 0;
  const args = command.args.filter(({ name }) => name !== '--');
  return { ...command, argv: [...command.argv, ...(isNpm ? ['--'] : [])], args };
}
