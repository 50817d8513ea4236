import { diffRuns, isEmpty, type Run } from '../../review/diff';

/** `text` holds one character for each byte, so that a file in any encoding comes out as it went in. */
export interface Line {
  readonly text: string;
  /** Empty at the end of a file that has no last newline. */
  readonly ending: string;
  /** From 1. */
  readonly number: number;
  /** The usual ending in its file. */
  readonly newline: string;
}

export interface Text {
  readonly lines: readonly Line[];
  /** The byte order mark, if it has one. */
  readonly mark: string;
  /** Undefined where no line has an ending. */
  readonly newline: string | undefined;
}

/** How a line came to be. `contested`: in place of lines of the base that the other patch changes too. */
export type Origin = 'inserted' | 'rewritten' | 'contested';

const MARK = '\xef\xbb\xbf';

export function readText(content: Buffer): Text {
  const all = content.toString('latin1');
  const mark = all.startsWith(MARK) ? MARK : '';
  const raw = all.slice(mark.length).match(/[^\n]*\n|[^\n]+/g) ?? [];
  const endings = raw.map((line) => (line.endsWith('\r\n') ? '\r\n' : line.endsWith('\n') ? '\n' : ''));
  const count = (wanted: string): number => endings.filter((ending) => ending === wanted).length;
  const newline = count('\r\n') > count('\n') ? '\r\n' : count('\n') > 0 ? '\n' : undefined;
  const lines = raw.map((line, index): Line => {
    const ending = endings[index] ?? '';
    const text = line.slice(0, line.length - ending.length);
    return { text, ending, number: index + 1, newline: newline ?? '\n' };
  });
  return { lines, mark, newline };
}

/** Lines from any file, with the mark and the line endings of this one. */
export function writeLike({ mark, newline }: Text, lines: readonly Line[]): Buffer {
  const written = lines.map((line, index) => {
    const usual = newline ?? line.newline;
    if (line.ending === '') return index === lines.length - 1 ? line.text : line.text + usual;
    return line.text + (line.newline === usual ? line.ending : usual);
  });
  return Buffer.from(mark + written.join(''), 'latin1');
}

/** Has an entry for each line that either of two patches wrote. */
export function originsOf(base: Text, one: Text, other: Text): Map<Line, Origin> {
  const runsTo = ({ lines }: Text): Run[] => diffRuns(base.lines.map(textOf), lines.map(textOf));
  const origins = new Map<Line, Origin>();
  const note = ({ lines }: Text, runs: readonly Run[], rivals: readonly Run[]): void => {
    const changed = new Set(rivals.flatMap(({ before }) => base.lines.slice(before.from, before.to)));
    for (const { before, after } of runs) {
      const isContested = base.lines.slice(before.from, before.to).some((line) => changed.has(line));
      const origin = isEmpty(before) ? 'inserted' : isContested ? 'contested' : 'rewritten';
      for (const line of lines.slice(after.from, after.to)) origins.set(line, origin);
    }
  };
  const [first, second] = [runsTo(one), runsTo(other)];
  note(one, first, second);
  note(other, second, first);
  return origins;
}

export const textOf = ({ text }: Line): string => text;
export const joined = (lines: readonly Line[]): string => lines.map(textOf).join('\n');
export const isBlank = ({ text }: Line): boolean => /^[ \t\f\r]*$/.test(text);
export const readable = (text: string): string => Buffer.from(text, 'latin1').toString();
