// Reads a hunk whose header may be wrong. The counts are believed only as far as the lines bear them out.
import type { Cursor } from '../sections';
import type { Fault } from './faults';

export interface Line {
  readonly sign: ' ' | '-' | '+';
  /** With its line end, if it has one. */
  readonly text: string;
}

interface Counts {
  readonly old: number;
  readonly new: number;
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
const BOUNDARY =
  /^(@@|diff -|Index: |```|~~~(diff|patch)|\*\*\* (Add|Update|Delete|End|Begin) |Binary files )/;
/** An item of a list, or a rule. */
const PROSE = /^([-+] \S|---+$|-- $)/;

export function isChange(line: string): boolean {
  return line.startsWith('+') || line.startsWith('-');
}

/** Whether the header vouches for the lines. */
export function isCounted({ start, missing }: DraftHunk): boolean {
  return start !== undefined && missing.old === 0 && missing.new === 0;
}

/** Whether a line outside every hunk was probably meant to be in one. */
export function isStrayChange(line: string): boolean {
  return isChange(line) && !PROSE.test(line);
}

/** The cursor is at the header, or at the first line of a hunk that has none. */
export function readHunk(cursor: Cursor, hasFinalNewline: boolean): DraftHunk {
  // A CR after the header shows that the patch was converted. Any further CR belongs to the file.
  const title = cursor.peek().startsWith('@@') ? cursor.peek() : undefined;
  if (title) cursor.take();
  const isConverted = cursor.lines[cursor.index - 1]?.endsWith('\r') ?? false;
  const [numbered, first, oldCount = '1', newCount = '1'] = NUMBERED.exec(title ?? '') ?? [];
  const counts = numbered ? { old: Number(oldCount), new: Number(newCount) } : undefined;

  const length = (counts && countedLength(cursor, counts)) ?? apparentLength(cursor);
  const body = Array.from({ length }, () => cursor.take());
  const given = isConverted ? body.map((line) => line.replace(/\r$/, '')) : body;
  const isUnended = cursor.done && !hasFinalNewline && !given.at(-1)?.startsWith('\\');
  // Trimming takes the CR of a CRLF file along with the newline.
  if (isUnended && given.at(-2)?.endsWith('\r')) given.push(given.pop()?.replace(/\r?$/, '\r') ?? '');
  const lines = linesOf(given);

  const lacking = (count: number | undefined, other: string): number =>
    count === undefined ? 0 : count - lines.filter(({ sign }) => sign !== other).length;
  const missing = { old: lacking(counts?.old, '+'), new: lacking(counts?.new, '-') };
  const endsEarly = (missing.old > 0 || missing.new > 0) && isAtEnd(cursor);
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

/** Undefined unless the counts end where the hunk seems to. */
function countedLength(cursor: Cursor, counts: Counts): number | undefined {
  let [length, oldLeft, newLeft] = [0, counts.old, counts.new];
  for (; oldLeft > 0 || newLeft > 0 || isNote(cursor.peek(length)); length++) {
    if (isSureBoundary(cursor, length)) return undefined;
    const line = cursor.peek(length);
    if (isNote(line)) continue;
    if (!line.startsWith('+')) oldLeft--;
    if (!line.startsWith('-')) newLeft--;
  }
  if (oldLeft < 0 || newLeft < 0) return undefined;
  let next = length;
  while (!isBoundary(cursor, next) && cursor.peek(next) === '') next++;
  if (isBoundary(cursor, next)) return length;
  const line = cursor.peek(next);
  const goesOn = line.startsWith(' ') || (next === length ? isChange(line) : isStrayChange(line));
  // Without its spaces, context cannot be told from prose, so a later change decides.
  return goesOn || apparentRun(cursor).slice(next).some(isStrayChange) ? undefined : length;
}

/** To the last change, and through the context after it. */
function apparentLength(cursor: Cursor): number {
  const run = apparentRun(cursor);
  let length = run.findLastIndex(isChange) + 1;
  const lostSpaces = run.slice(0, length).some(isUnmarked);
  while (length < run.length && (lostSpaces || !isUnmarked(run[length] ?? ''))) length++;
  while (run[length - 1] === '') length--;
  return length;
}

function apparentRun(cursor: Cursor): string[] {
  const run: string[] = [];
  while (!isBoundary(cursor, run.length)) run.push(cursor.peek(run.length));
  return run;
}

function isSureBoundary(cursor: Cursor, ahead: number): boolean {
  const [line, next] = [cursor.peek(ahead), cursor.peek(ahead + 1)];
  return (
    cursor.index + ahead >= cursor.lines.length ||
    BOUNDARY.test(line) ||
    (line.startsWith('--- ') && next.startsWith('+++ ') && cursor.peek(ahead + 2).startsWith('@@'))
  );
}

/** Counts that agree overrule half a header, or the signature of a mailed patch. */
function isBoundary(cursor: Cursor, ahead: number): boolean {
  const [line, next] = [cursor.peek(ahead), cursor.peek(ahead + 1)];
  return (
    isSureBoundary(cursor, ahead) ||
    /^(--- a\/|--- \/dev\/null|\+\+\+ b\/)/.test(line) ||
    (line === '-- ' && /^\d+\.\d/.test(next))
  );
}

function isAtEnd(cursor: Cursor): boolean {
  while (!cursor.done && cursor.peek() === '') cursor.take();
  return cursor.done;
}

/** `\ No newline at end of file`, in any language. Git, too, goes by its length. */
function isNote(line: string): boolean {
  return line.startsWith('\\ ') && line.length >= 12;
}

/** Git takes an empty line for context, too. */
function isUnmarked(line: string): boolean {
  return !/^([-+ ]|\r?$)/.test(line) && !isNote(line);
}

function linesOf(body: readonly string[]): Line[] {
  return body.flatMap((line, index): Line[] => {
    if (isNote(line)) return [];
    const end = isNote(body[index + 1] ?? '') ? '' : '\n';
    const sign = line[0] === '+' || line[0] === '-' ? line[0] : ' ';
    return [{ sign, text: (line[0] === sign ? line.slice(1) : line) + end }];
  });
}
