import { posix } from 'node:path';
import type { Command, TaskTests } from './runner';

/** An option with its value, or an operand, which has no name. */
export interface Argument {
  readonly name?: string;
  readonly value?: string;
  readonly words: readonly string[];
}

/** One of the task's commands, cut after the words that start the runner. */
export interface OwnCommand extends Command {
  readonly args: readonly Argument[];
}

export interface Syntax {
  /** Where the runner's arguments start, or 0 in a command that does not run it. */
  argumentsAt(argv: readonly string[]): number;
  /** The options whose value may be the next word. */
  readonly takesValue: RegExp;
}

/** A longer filter could exceed what the system allows a command, so more tests run instead. */
export const FILTER_CHARS = 20_000;

export function ownCommands({ commands }: TaskTests, syntax: Syntax): OwnCommand[] {
  return commands.flatMap((command) => {
    const start = syntax.argumentsAt(command.argv);
    if (start === 0) return [];
    const args = argumentsOf(command.argv.slice(start), syntax.takesValue);
    return [{ ...command, argv: command.argv.slice(0, start), args }];
  });
}

/** The position after a program's name, which may follow wrappers such as `timeout 10s npx`. */
export function afterProgram(argv: readonly string[], name: RegExp): number {
  if (argv.some((word) => /^(?:echo|which|chmod|add)$/.test(word))) return 0;
  return argv.findIndex((word) => name.test(posix.basename(word))) + 1;
}

function argumentsOf(words: readonly string[], takesValue: RegExp): Argument[] {
  const args: Argument[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    const [, name, value] = /^(-[^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) args.push({ value: word, words: [word] });
    else if (value !== undefined || !takesValue.test(name)) args.push({ name, value, words: [word] });
    else args.push({ name, value: words[index + 1], words: words.slice(index, ++index + 1) });
  }
  return args;
}

/** The words of all options but these. */
export function optionsBut(unwanted: RegExp, { args }: OwnCommand): string[] {
  return args.filter(({ name }) => name !== undefined && !unwanted.test(name)).flatMap(({ words }) => words);
}

export function operandsOf({ args }: OwnCommand): string[] {
  return args.filter(({ name }) => name === undefined).flatMap(({ words }) => words);
}

export function valuesOf(option: RegExp, { args }: OwnCommand): string[] {
  return args.filter(({ name }) => name !== undefined && option.test(name)).map(({ value = '' }) => value);
}

export function withArguments({ argv, env, cwd }: Command, words: readonly string[]): Command {
  return { argv: [...argv, ...words], ...(env && { env }), ...(cwd !== undefined && { cwd }) };
}

/** A task often has a command for each test, and these are alike once their filters are replaced. */
export function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}

/** The nearest folder above a file that holds one of these manifests. `.` is the repository. */
export function projectOf(path: string, manifests: readonly string[], paths: ReadonlySet<string>): string {
  let folder = posix.dirname(path);
  const hasManifest = (): boolean => manifests.some((name) => paths.has(posix.join(folder, name)));
  while (folder !== posix.dirname(folder) && !hasManifest()) folder = posix.dirname(folder);
  return folder;
}

/** A path of the repository, as a command must write it. An absolute folder is taken to be the repository's. */
export function seenFrom({ cwd = '.' }: Command, path: string): string {
  return posix.isAbsolute(cwd) ? path : posix.relative(posix.join('/', cwd), posix.join('/', path)) || '.';
}

/** For the regular expressions of JavaScript and of Go. */
export function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
