// Reads a hunk whose header may be wrong.
import type { Cursor } from '../sections';
import { type Counts, hunkLength, isNote, isUnmarked } from './extent';
import type { Fault } from './faults';

export interface Line {
  readonly sign: ' ' | '-' | '+';
  /** With its line end, if it has one. */
  readonly text: string;
}

export interface DraftHunk {
  /** Such as `@@ -12,7 +12,8 @@`. */
  readonly label: string;
  /** How many lines of the file come before it, if the header says. */
  readonly start?: number;
  readonly lines: readonly Line[];
  /** The lines that the header counts and the hunk lacks; negative for a surplus. */
  readonly missing: Counts;
  readonly faults: readonly Fault[];
}

const NUMBERED = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

/** Whether the header vouches for the lines. */
export function isCounted({ start, missing }: DraftHunk): boolean {
  return start !== undefined && missing.old === 0 && missing.new === 0;
}

/** The cursor is at the header, or at the first line of a hunk that has none. */
export function readHunk(cursor: Cursor, hasFinalNewline: boolean): DraftHunk {
  // A CR after the header shows that the patch was converted. Any further CR belongs to the file.
  const title = cursor.peek().startsWith('@@') ? cursor.peek() : undefined;
  if (title) cursor.take();
  const isConverted = cursor.lines[cursor.index - 1]?.endsWith('\r') ?? false;
  const [numbered, first, oldCount = '1', newCount = '1'] = NUMBERED.exec(title ?? '') ?? [];
  const counts = numbered ? { old: Number(oldCount), new: Number(newCount) } : undefined;

  const body = Array.from({ length: hunkLength(cursor, counts) }, () => cursor.take());
  const given = isConverted ? body.map((line) => line.replace(/\r$/, '')) : body;
  const isUnended = cursor.done && !hasFinalNewline && !given.at(-1)?.startsWith('\\');
  // Trimming takes the CR of a CRLF file along with the newline.
  if (isUnended && given.at(-2)?.endsWith('\r')) given.push(given.pop()?.replace(/\r?$/, '\r') ?? '');
  const lines = linesOf(given);

  const lacking = (count: number | undefined, other: string): number =>
    count === undefined ? 0 : count - lines.filter(({ sign }) => sign !== other).length;
  const missing = { old: lacking(counts?.old, '+'), new: lacking(counts?.new, '-') };
  const endsEarly = (missing.old > 0 || missing.new > 0) && skipToEnd(cursor);
  const faults: (Fault | false)[] = [
    isConverted && 'crlf',
    isUnended && 'no-final-newline',
    !counts && 'bare-hunk',
    (missing.old !== 0 || missing.new !== 0) && (endsEarly ? 'ends-early' : 'miscounted'),
    given.some(isUnmarked) && 'unmarked-context',
  ];
  return {
    label: numbered ?? Buffer.from(title?.slice(0, 80).trim() ?? '@@', 'latin1').toString(),
    start: counts && Math.max(0, Number(first) - (counts.old === 0 ? 0 : 1)),
    lines,
    missing,
    faults: faults.filter((fault) => fault !== false),
  };
}

/** Passes over empty lines, and says whether they were the last. */
function skipToEnd(cursor: Cursor): boolean {
  while (!cursor.done && cursor.peek() === '') cursor.take();
  return cursor.done;
}

function linesOf(body: readonly string[]): Line[] {
  return body.flatMap((line, index): Line[] => {
    if (isNote(line)) return [];
    const end = isNote(body[index + 1] ?? '') ? '' : '\n';
    const sign = line[0] === '+' || line[0] === '-' ? line[0] : ' ';
    return [{ sign, text: (line[0] === sign ? line.slice(1) : line) + end }];
  });
}
