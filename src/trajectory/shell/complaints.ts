// The lines in which the shell and its programs say that they failed.
import { posix } from 'node:path';
import type { Action } from './plan';

export interface Complaint {
  /** Absent where the shell names only a file, as for a redirection. */
  readonly program?: string;
  /** The file that it is about, as named. Absent where the whole command failed. */
  readonly name?: string;
  readonly isMissing: boolean;
}

const SHELL = String.raw`(?:\S*\b(?:ba|z|da)?sh: (?:(?:line )?\d+: )?)`;
const CAUSE =
  'No such file or directory|Is a directory|Not a directory|Permission denied|Read-only file system';
const VERB = String.raw`(?:can't read|can't open file|cannot \w+(?: regular file| file)?|error reading|read error on)`;

const PATTERNS = [
  String.raw`^${SHELL}(?<program>[^\s:]+): (?:command )?not found$`,
  String.raw`^${SHELL}(?<name>[^:]+): (?:${CAUSE})$`,
  String.raw`^${SHELL}?(?<program>[\w./-]+): (?:${VERB} )?['‘"\x60]?(?<name>[^:]+?)['’"]?(?: for reading)?: (?:.*: |\[Errno 2\] )?(?:${CAUSE})(?: \(os error \d+\))?$`,
  String.raw`^(?<program>sed|awk|grep|rg|find|head|tail|nl|cat|cp|mv): (?:-e expression|invalid|unrecognized|unknown|missing|Unmatched|Invalid|Trailing|no input|couldn't|regex parse|paths must)`,
  String.raw`^(?<program>patch): \*\*\*\*`,
].map((source) => new RegExp(source));

const OF_PROGRAM: readonly (readonly [program: string, pattern: RegExp])[] = [
  ['git', /^(fatal: |error: (patch failed|corrupt patch|pathspec|No valid patches|.*patch does not apply))/],
  ['patch', /^(\d+ out of \d+ hunks? (FAILED|ignored)|can't find file to patch)/],
  ['apply_patch', /^(apply_patch verification failed|Invalid patch|Failed to find)/],
];

const LONGEST = 500;

export function complaintIn(line: string): Complaint | undefined {
  if (line.length > LONGEST) return undefined;
  const program = OF_PROGRAM.find(([, pattern]) => pattern.test(line))?.[0];
  if (program) return { program, isMissing: false };
  if (!line.includes(': ')) return undefined;
  for (const pattern of PATTERNS) {
    const groups = pattern.exec(line)?.groups;
    if (groups)
      return { program: groups.program, name: groups.name, isMissing: line.includes('No such file') };
  }
  return undefined;
}

/** The shell refused the whole script. */
export function isSyntaxError(line: string): boolean {
  return /^\S*sh: (-c: |eval: )?(line \d+: )?(syntax error|unexpected EOF)/.test(line);
}

/** A file's text may quote an error, so a complaint counts only if it fits a command that was given. */
export function isAbout({ program, name }: Complaint, { stages, text }: Action): boolean {
  const plain = (path = ''): string => posix.basename(path).replace(/^(python)[\d.]+$/, '$1');
  if (program === undefined)
    return stages.some(
      ({ argv, edits }) => argv[0] === name || edits?.some(({ path }) => plain(path) === plain(name)),
    );
  return stages.some(({ argv }) => {
    if (plain(argv[0]) !== plain(program)) return false;
    return (
      name === undefined ||
      argv.some((arg) => arg === name || name.endsWith(`/${arg}`)) ||
      text.includes(name)
    );
  });
}
