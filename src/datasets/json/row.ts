// One row of JSON text at a cursor: how far it reaches, what it holds, and how to get past it if it is broken.
import { MEGABYTE } from '../bytes';
import type { Reading } from '../item';
import { Brackets, isCloser, isOpener, isSpace, NEWLINE } from './brackets';
import type { Cursor } from './cursor';
import { parseRow } from './parse';

export const MAX_ROW_BYTES = 64 * MEGABYTE;
export const MAX_NESTING = 200;

export const TOO_LARGE = `It does not end within ${MAX_ROW_BYTES / MEGABYTE} MB, the limit for a row.`;
export const TOO_DEEP = `It is nested more than ${MAX_NESTING} levels deep, the limit for a row.`;

/** What a row is part of. */
export type Parent = 'file' | 'list' | 'keyed';

/** Indexes are into `cursor.ahead`. */
interface Extent {
  readonly end: number;
  /** False when the search for the end was given up at `end`. */
  readonly isWhole: boolean;
  readonly overLimit?: string;
  /** Where the first line ends, for a row that runs past it without being an indented block. */
  readonly lineEnd?: number;
}

/** Looks for the end of the row that starts at `from`, without moving the cursor. */
export async function measureRow(cursor: Cursor, parent: Parent, from = 0): Promise<Extent> {
  const brackets = new Brackets(parent !== 'file');
  let isFirstLine = true;
  let lineEnd: number | undefined;
  for (let end = from; ;) {
    end = brackets.scan(cursor.ahead, end);
    const { stop } = brackets;
    if (brackets.deepest > MAX_NESTING) return { end, lineEnd, isWhole: false, overLimit: TOO_DEEP };
    if (end > MAX_ROW_BYTES) return { end, lineEnd, isWhole: false, overLimit: TOO_LARGE };
    if (stop === 'row') return { end, lineEnd, isWhole: true };
    if (stop === 'line' && isFirstLine && !isOpener(brackets.previous)) lineEnd = end;
    isFirstLine &&= stop !== 'line';
    const isOver = stop === 'line' ? brackets.isBroken : !(await cursor.readMore());
    if (isOver) return { end, lineEnd, isWhole: false };
  }
}

/** Reads the row at the cursor, and leaves the cursor before the next. */
export async function takeRow(cursor: Cursor, parent: Parent): Promise<Reading> {
  const { end, lineEnd, overLimit } = await measureRow(cursor, parent);
  const parse = (length: number): Reading =>
    parseRow(cursor.ahead.subarray(0, length), parent === 'keyed', cursor.line);
  const whole = overLimit ? { reason: overLimit } : parse(Math.max(end, 1));
  if ('value' in whole) {
    cursor.advance(end);
    return whole;
  }
  // A line that was cut short runs on into its neighbours, which are not to blame.
  const reading = lineEnd === undefined ? whole : parse(lineEnd);
  await skipRow(cursor, parent);
  return reading;
}

/** The brackets of a broken row cannot be trusted beyond its first line, so its layout decides from there. */
async function skipRow(cursor: Cursor, parent: Parent): Promise<void> {
  const { column, offset } = cursor;
  const brackets = new Brackets(parent !== 'file');
  do cursor.advance(brackets.scan(cursor.ahead, 0));
  while (brackets.stop === 'input' && (await cursor.readMore()));

  if (brackets.stop === 'line' && isOpener(brackets.previous)) await skipBlock(cursor, column);
  else if (brackets.stop === 'row' && parent === 'file') await skipLine(cursor);
  else if (cursor.offset === offset) cursor.advance(1);
}

async function skipBlock(cursor: Cursor, column: number): Promise<void> {
  while ((await cursor.skipWhile(isSpace)) !== undefined && cursor.column > column) await skipLine(cursor);
  if (cursor.column === column && isCloser(cursor.ahead[0])) cursor.advance(1);
}

function skipLine(cursor: Cursor): Promise<unknown> {
  return cursor.skipWhile((byte) => byte !== NEWLINE);
}
