// The lines that a solver was shown, and the reads that they amount to.
import { stripVTControlCharacters } from 'node:util';
import type { Read } from '../model/activity';

/** Stands for one line that was cut out. */
export const HIDDEN = '\0';
/** Stands for an unknown number of them. */
export const GAP = '\0\0';

/** How agents mark a cut. */
const CUTS = [
  /…\d+ (?:tokens|chars) truncated…/,
  /\n<\/output_head>\n<elided_chars>\n.*\n<\/elided_chars>\n<output_tail>\n/,
  /<response clipped>(?:<NOTE>[^]*?<\/NOTE>)?/,
  /\n?\[\.\.\. (?:Observation truncated due to length|output limited to \d+ bytes[^\]\n]*) \.\.\.\]\n?/,
  /\n?\n?\.\.\. \[\d[\d,.\s]* (?:lines|characters) (?:truncated|omitted)\] \.\.\.\n?\n?/,
  /\n?\[\.\.\. omitted \d+ of \d+ lines \.\.\.\]\n?\n?/,
  /\n?\.\.\. \[CONTENT TRUNCATED\] \.\.\.\n?/,
];
/** One of them, for output that is logged as a head and a tail. */
export const CUT_MARK = '\n... [CONTENT TRUNCATED] ...\n';
const CUT = new RegExp(CUTS.map(({ source }) => source).join('|'));

/** As `cat -n` and `nl` number lines, and as agents' viewers do. Terminals turn the tab into spaces. */
export const NUMBERED = /^ *(\d+)(?:\t|→|$|(?<=^.{6}) {2})(.*)$/s;

export interface Row {
  readonly number?: number;
  readonly text: string;
}

/** A line that a cut went through counts as hidden. `total` is the number of lines before the cut, if logged. */
export function shownLines(output: string, total?: number): string[] {
  const text = output.includes('\x1b') ? stripVTControlCharacters(output) : output;
  const pieces = text.replace(/\r+\n/g, '\n').split(CUT);
  const kept = pieces.map((piece, index) => {
    const lines = piece.split('\n');
    if (index < pieces.length - 1 || lines.at(-1) === '') lines.pop();
    return index > 0 ? lines.slice(1) : lines;
  });
  const missing = (total ?? 0) - kept.flat().length;
  const gap = kept.length === 2 && missing > 0 && missing < 1e6 ? Array<string>(missing).fill(HIDDEN) : [GAP];
  return kept.flatMap((lines, index) => (index > 0 ? [...gap, ...lines] : lines));
}

export function isCut(line: string): boolean {
  return line === HIDDEN || line === GAP;
}

/** A read for each run of consecutive lines. Rows with no number make a run until a cut. */
export function readsOf(path: string, rows: readonly Row[]): Read[] {
  const runs: { start?: number; lines: string[] }[] = [];
  let run: (typeof runs)[number] | undefined;
  for (const { number, text } of rows) {
    if (isCut(text)) {
      run = undefined;
      continue;
    }
    const next = run?.start === undefined ? undefined : run.start + run.lines.length;
    if (!run || number !== next) runs.push((run = { start: number, lines: [] }));
    run.lines.push(text);
  }
  return runs.map(({ start, lines }) =>
    start === undefined ? { path, lines } : { path, start, end: start + lines.length - 1, lines },
  );
}

/** From the lines that carry a number. `pattern` captures the number and the text. */
export function numberedReads(path: string, lines: readonly string[], pattern = NUMBERED): Read[] {
  const rows = lines.flatMap((line) => {
    const [, number, text = ''] = pattern.exec(line) ?? [];
    return Number(number) > 0 ? [{ number: Number(number), text }] : [];
  });
  return readsOf(path, rows);
}
