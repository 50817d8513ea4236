// Where a hunk ends, among lines that may also be prose or the next file's header.
import type { Cursor } from '../sections';

export interface Counts {
  readonly old: number;
  readonly new: number;
}

const BOUNDARY =
  /^(@@|diff -|Index: |```|~~~(diff|patch)|\*\*\* (Add|Update|Delete|End|Begin) |Binary files )/;
/** An item of a list, or a rule. */
const PROSE = /^([-+] \S|---+$|-- $)/;

/** How many lines from the cursor on belong to the hunk. Its counts are believed only if the lines bear them out. */
export function hunkLength(cursor: Cursor, counts: Counts | undefined): number {
  return (counts && countedLength(cursor, counts)) ?? apparentLength(cursor);
}

export function isChange(line: string): boolean {
  return line.startsWith('+') || line.startsWith('-');
}

/** Whether a line outside every hunk was probably meant to be in one. */
export function isStrayChange(line: string): boolean {
  return isChange(line) && !PROSE.test(line);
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

/** `\ No newline at end of file`, in any language. Git, too, goes by its length. */
export function isNote(line: string): boolean {
  return line.startsWith('\\ ') && line.length >= 12;
}

/** Git takes an empty line for context, too. */
export function isUnmarked(line: string): boolean {
  return !/^([-+ ]|\r?$)/.test(line) && !isNote(line);
}
