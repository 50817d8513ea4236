import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { BenchError, messageOf } from '../model/errors';
import { isRow, type Item } from './item';

/** `bytes` holds UTF-8, one byte per character, so that a wrong encoding is noticed and not papered over. */
interface Line {
  readonly number: number;
  readonly bytes: string;
}

/**
 * Reads JSON Lines, one JSON document, or indented objects in a row as `jq` prints them. Which it is shows only
 * on the way, since a first line that does not parse may be broken or may open a document.
 */
export async function* jsonItems(path: string, name: string, head: Buffer): AsyncGenerator<Item> {
  let held: Line[] = [];
  let isSeries = false;
  let isArray: boolean | undefined;
  for await (const line of linesOf(path, head)) {
    if (line.bytes.trim() === '' && held.length === 0) continue;
    isArray ??= /^\s*\[/.test(line.bytes) && !/\]\s*$/.test(line.bytes);
    held.push(line);
    if (isArray) continue;
    const start = lastObjectStart(held);
    const item = start >= 0 && parse(held.slice(start));
    if (!item || 'reason' in item) continue;
    yield* eachAlone(held.slice(0, start));
    yield* spread(item);
    [held, isSeries] = [[], true];
  }
  if (isSeries) return yield* eachAlone(held);
  if (held.length === 0) return;
  const document = parse(held);
  if ('value' in document) return yield* spread(document);
  throw new BenchError('malformed-dataset', `${name} cannot be read as Parquet, JSON Lines or JSON.`, {
    details: [document.reason],
    remedy: 'Correct the file, or get it again from its source.',
  });
}

/** Where the object starts that the last line may end, or -1. */
function lastObjectStart(lines: readonly Line[]): number {
  const last = lines.at(-1)?.bytes.trimEnd() ?? '';
  if (last === '}') return lines.findLastIndex(({ bytes }) => bytes.trimEnd() === '{');
  // Inside an indented document, a whole object on one line is only a part.
  const opening = lines[0]?.bytes.trim() === '{' ? /^\{/ : /^\s*\{/;
  return opening.test(last) && last.endsWith('}') ? lines.length - 1 : -1;
}

function eachAlone(lines: readonly Line[]): Item[] {
  return lines.filter(({ bytes }) => bytes.trim() !== '').flatMap((line) => spread(parse([line])));
}

function parse(lines: readonly Line[]): Item {
  const first = lines[0]?.number ?? 1;
  const place = `line ${first}`;
  const bytes = Buffer.from(lines.map((line) => line.bytes).join('\n'), 'latin1');
  if (!isUtf8(bytes)) return { place, reason: 'It is not valid UTF-8; save the file in that encoding.' };
  const text = bytes.toString();
  try {
    return { place, value: JSON.parse(text) as unknown };
  } catch (error) {
    const message = messageOf(error)
      .replace(/\s+/g, ' ')
      .replace(/ is not valid JSON$/, '');
    const [, problem = message, position] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
    const line = first + text.slice(0, Number(position)).split('\n').length - 1;
    const whereabouts = position && lines.length > 1 ? ` on line ${line}` : '';
    return { place, reason: `It is not valid JSON: ${problem}${whereabouts}.` };
  }
}

/** A list of rows, or rows keyed by id, becomes one item for each. */
function spread(item: Item): Item[] {
  const value = 'value' in item ? item.value : undefined;
  if (Array.isArray(value) && value.every((row) => !isRow(row)) && value.length > 0) return [item];
  if (Array.isArray(value))
    return value.map((row: unknown, index) => ({ place: `row ${index + 1}`, value: row }));
  const keyed = isRow(value) ? Object.entries(value) : [];
  if (keyed.length === 0 || !keyed.every(([, row]) => isRow(row))) return [item];
  return keyed.map(([key, row]) => ({ place: `key ${key}`, key, value: row }));
}

async function* linesOf(path: string, head: Buffer): AsyncGenerator<Line> {
  const input = Readable.from(utf8Bytes(path, head));
  try {
    let number = 0;
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      // Files that were joined end to end have a byte order mark on later lines too.
      yield { number: ++number, bytes: line.replace(/^(\xef\xbb\xbf)+/, '') };
    }
  } finally {
    input.destroy();
  }
}

/** Windows PowerShell writes UTF-16. With no byte order mark, the zero half of the first character tells. */
async function* utf8Bytes(path: string, [first, second]: Buffer): AsyncGenerator<string> {
  const isLittle = (first === 0xff && second === 0xfe) || second === 0;
  const isBig = (first === 0xfe && second === 0xff) || first === 0;
  const decoder = isLittle || isBig ? new TextDecoder(isLittle ? 'utf-16le' : 'utf-16be') : undefined;
  for await (const chunk of createReadStream(path) as AsyncIterable<Buffer>) {
    yield (decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk).toString('latin1');
  }
}
