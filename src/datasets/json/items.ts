// A streaming parser stops at the first error, and is slower than `JSON.parse`. So the text is only cut into rows
// here, and each is parsed alone.
import { BenchError } from '../../model/errors';
import { isRow } from '../../model/json';
import type { Chunks } from '../bytes';
import type { Item } from '../item';
import { CLOSE_LIST, CLOSE_OBJECT, isOpener, isSeparator, OPEN_LIST, OPEN_OBJECT } from './brackets';
import { Cursor } from './cursor';
import { isKeyed, keyAt } from './keyed';
import { type Parent, takeRow, TOO_DEEP, TOO_LARGE } from './row';

/** How many items without an object among them show that text is not data. */
const PATIENCE = 1000;

/** Reads JSON Lines, a list, an object keyed by id, or indented objects in a row as `jq` prints them. */
export async function* jsonItems(chunks: Chunks, name: string): AsyncGenerator<Item> {
  const cursor = new Cursor(chunks);
  const startsAsJson = isOpener(await cursor.skipWhile(isSeparator));
  const items = fileRows(cursor);
  const first: Item[] = [];
  let isData = false;
  while (!isData && first.length < PATIENCE) {
    const next = await items.next();
    if (next.done) break;
    first.push(next.value);
    isData = showsData(next.value) || (startsAsJson && first.length === PATIENCE);
  }
  if (!isData && cursor.damage) throw cursor.damage;
  const [problem] = first.flatMap((item) => ('reason' in item ? `${item.place}: ${item.reason}` : []));
  if (!isData && problem) {
    throw new BenchError('malformed-dataset', `${name} cannot be read as Parquet, JSON Lines or JSON.`, {
      details: [problem],
      remedy: 'Correct the file, or get it again from its source.',
    });
  }
  yield* first.splice(0);
  yield* items;
  if (cursor.damage) yield { place: `from line ${cursor.line} on`, reason: cursor.damage.message };
}

function showsData(item: Item): boolean {
  return 'value' in item ? isRow(item.value) : item.reason === TOO_LARGE || item.reason === TOO_DEEP;
}

async function* fileRows(cursor: Cursor): AsyncGenerator<Item> {
  // Once an object has been a row, so are all the values after it.
  let isSeries = false;
  for (let byte; (byte = await cursor.skipWhile(isSeparator)) !== undefined;) {
    if (!isSeries && byte === OPEN_LIST) yield* nestedRows(cursor, 'list');
    else if (!isSeries && byte === OPEN_OBJECT && (await isKeyed(cursor))) yield* nestedRows(cursor, 'keyed');
    else {
      const item = await takeItem(cursor, 'file', `line ${cursor.line}`);
      isSeries ||= 'value' in item && isRow(item.value);
      yield item;
    }
  }
}

async function* nestedRows(cursor: Cursor, parent: 'list' | 'keyed'): AsyncGenerator<Item> {
  const place = `line ${cursor.line}`;
  cursor.advance(1);
  let last: Item | undefined;
  for (let number = 1; ; number++) {
    const byte = await cursor.skipWhile(isSeparator);
    if (byte === (parent === 'list' ? CLOSE_LIST : CLOSE_OBJECT)) return cursor.advance(1);
    // An object at the margin, where a key is due, is the next line of JSON Lines after a broken first.
    if (byte === undefined || (parent === 'keyed' && byte === OPEN_OBJECT && cursor.column === 0)) break;
    const key = parent === 'keyed' ? await keyAt(cursor) : undefined;
    const row = key === undefined ? `row ${number}` : `key ${key}`;
    last = await takeItem(cursor, parent, `line ${cursor.line}, ${row}`);
    yield key === undefined ? last : { ...last, key };
  }
  if (cursor.damage || (last && 'reason' in last)) return;
  yield {
    place,
    reason: `The ${parent === 'list' ? 'list' : 'object'} is never closed, so rows may be missing.`,
  };
}

async function takeItem(cursor: Cursor, parent: Parent, place: string): Promise<Item> {
  const start = cursor.offset;
  const reading = await takeRow(cursor, parent);
  return 'value' in reading
    ? { place, value: reading.value, span: { start, end: cursor.offset } }
    : { place, reason: reading.reason };
}
