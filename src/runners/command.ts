import { posix } from 'node:path';
import type { Command } from './runner';

const WORD = String.raw`(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|()<>])+`;
const TOKEN = new RegExp(
  String.raw`\\\n|#[^\n]*|(?<redirection>\d*(?:&?>>?|<+)&?[ \t]*${WORD})|(?<end>[;&|()\n])|(?<word>${WORD})`,
  'gs',
);
const QUOTED = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const KEYWORDS = new Set(['if', 'then', 'else', 'elif', 'do', 'while', '!', '{', 'time', 'exec']);

/** The simple commands in shell text, each in the folder that a `cd` before it names. Nothing is expanded. */
export function commandsOf(script: string): Command[] {
  const commands: Command[] = [];
  let cwd: string | undefined;
  for (const words of statementsOf(script)) {
    const start = words.findIndex((word) => !ASSIGNMENT.test(word) && !KEYWORDS.has(word));
    if (start < 0) continue;
    const argv = words.slice(start).map(unquote);
    const assigned = words.slice(0, start).flatMap((word): [string, string][] => {
      const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
      return name ? [[name, unquote(value)]] : [];
    });
    const [program, folder = '.'] = argv;
    if (program === 'cd') cwd = posix.isAbsolute(folder) ? folder : posix.join(cwd ?? '.', folder);
    else {
      commands.push({
        argv,
        ...(assigned.length > 0 && { env: Object.fromEntries(assigned) }),
        ...(cwd !== undefined && { cwd }),
      });
    }
  }
  return commands;
}

function statementsOf(script: string): string[][] {
  const statements: string[][] = [[]];
  for (const { groups } of script.matchAll(TOKEN)) {
    if (groups?.word) statements.at(-1)?.push(groups.word);
    else if (groups?.end) statements.push([]);
  }
  return statements;
}

function unquote(word: string): string {
  return word.replace(
    QUOTED,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped ?? '',
  );
}

/** As bash reads it, and as a person could type it. */
export function commandLine({ argv, env = {}, cwd }: Command): string {
  const assigned = Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`);
  const line = [...assigned, ...argv.map(quote)].join(' ');
  return cwd === undefined ? line : `(cd ${quote(cwd)} && ${line})`;
}

export function quote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
