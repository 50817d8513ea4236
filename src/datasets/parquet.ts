import {
  type AsyncBuffer,
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  type RowGroup,
  toJson,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { BenchError, messageOf } from '../model/errors';
import { type Chunks, MEGABYTE } from './bytes';
import type { Item, Span } from './item';

const BATCH_BYTES = 16 * MEGABYTE;
/** For what has to be held whole: a row group with no page index, or a gzipped file. */
const MAX_HELD_BYTES = 1024 * MEGABYTE;

export function isParquet(head: Buffer): boolean {
  return head.toString('latin1', 0, 4) === 'PAR1';
}

/** Parquet is read from its end, so a gzipped file is given as its unpacked chunks, and held. */
export async function* parquetItems(from: string | Chunks, name: string, only?: Span): AsyncGenerator<Item> {
  const file = typeof from === 'string' ? await asyncBufferFromFile(from) : await held(from, name);
  const metadata = await parquetMetadataAsync(file).catch((error: unknown) => {
    throw new BenchError('malformed-dataset', `${name} is a damaged or incomplete Parquet file.`, {
      details: [messageOf(error)],
      remedy: 'Download or copy it again.',
    });
  });
  yield* only ? batchItems(file, metadata, only) : allItems(file, metadata);
}

async function* allItems(file: AsyncBuffer, metadata: FileMetaData): AsyncGenerator<Item> {
  let end = 0;
  for (const group of metadata.row_groups) {
    const start = end;
    end += Number(group.num_rows);
    const step = batchRows(group);
    if (step === undefined) {
      const reason = `Their row group has no page index and is over ${MAX_HELD_BYTES / MEGABYTE} MB, the limit; write the file with smaller groups.`;
      yield { place: placeOf({ start, end }), reason };
      continue;
    }
    for (let row = start; row < end; row += step) {
      yield* batchItems(file, metadata, { start: row, end: Math.min(row + step, end) });
    }
  }
}

/** How many rows of a group to read at once. Undefined when it cannot be read. */
function batchRows({ columns, num_rows, total_byte_size }: RowGroup): number | undefined {
  const [rows, bytes] = [Number(num_rows), Number(total_byte_size)];
  if (columns.every((column) => column.offset_index_offset))
    return Math.ceil((rows * BATCH_BYTES) / (bytes + 1));
  return bytes <= MAX_HELD_BYTES ? rows : undefined;
}

async function* batchItems(file: AsyncBuffer, metadata: FileMetaData, span: Span): AsyncGenerator<Item> {
  const range = { rowStart: span.start, rowEnd: span.end, useOffsetIndex: true };
  const rows = await parquetReadObjects({ file, metadata, compressors, ...range }).catch(messageOf);
  if (typeof rows === 'string') {
    yield { place: placeOf(span), reason: `They are damaged: ${rows}` };
    return;
  }
  for (const [index, row] of rows.entries()) {
    const start = span.start + index;
    yield { place: `row ${start + 1}`, value: plain(row), span: { start, end: start + 1 } };
  }
}

function placeOf({ start, end }: Span): string {
  return `rows ${start + 1} to ${end}`;
}

/** Attempts store their row as JSON. This makes numbers of BigInts, text of dates, and null of NaN. */
function plain(row: unknown): unknown {
  return JSON.parse(JSON.stringify(toJson(row)));
}

async function held(chunks: Chunks, name: string): Promise<AsyncBuffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size <= MAX_HELD_BYTES) continue;
    throw new BenchError(
      'file-too-large',
      `${name} is gzipped Parquet of over ${MAX_HELD_BYTES / MEGABYTE} MB.`,
      {
        remedy: 'Unpack it first.',
      },
    );
  }
  const blob = new Blob(parts);
  return { byteLength: size, slice: (start, end) => blob.slice(start, end).arrayBuffer() };
}
