import { buffer } from 'node:stream/consumers';
import { BenchError } from '../model/errors';
import { pauser } from '../patch/pause';
import { type Chunks, decode, withFile } from './bytes';
import type { Item, Reading, Span } from './item';
import { jsonItems } from './json/items';
import { parseRow } from './json/parse';
import { isLfsPointer, lfsPointerError } from './lfs';
import { isParquet, parquetItems } from './parquet';

const UNREADABLE: readonly (readonly [head: RegExp, what: string, remedy: string])[] = [
  [
    // eslint-disable-next-line no-control-regex -- Archives are known by their first bytes.
    /^(\x1f\x8b|PK\x03\x04|\x28\xb5\x2f\xfd|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf)/,
    'compressed in another way than plain gzip',
    'Unpack it first.',
  ],
  [/^[ -~][^]{98}\0[0-7 ]{6}/, 'a tar archive', 'Unpack it first.'],
  [
    /^(\xef\xbb\xbf)?\s*<(!doctype|html)/i,
    'a web page, not the data',
    'Download the raw file, or name the dataset as owner/name.',
  ],
];

/**
 * The JSON values or Parquet rows of a file, whatever its extension, encoding or compression. `name` is what
 * messages call it. `onRead` hears how many of the file's bytes have been read.
 */
export function fileItems(
  path: string,
  name: string,
  signal?: AbortSignal,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Item> {
  return withFile(path, async function* (source) {
    const { head, chunks, isVerbatim } = await decode(watched(source, signal, onRead), name);
    refuseUnreadable(head, name);
    const items = isParquet(head)
      ? parquetItems(isVerbatim ? path : chunks, name)
      : jsonItems(watched(chunks, signal), name);
    const pause = pauser(signal);
    for await (const item of items) {
      await pause();
      signal?.throwIfAborted();
      yield item;
    }
  });
}

/** Reads one item again. Only gzip and UTF-16 have to be decoded from the start to reach it. */
export async function itemAt(
  path: string,
  name: string,
  { span, key }: { readonly span: Span; readonly key?: string },
  signal: AbortSignal,
): Promise<Reading | undefined> {
  const readings = withFile<Reading>(path, async function* (source) {
    const { head, chunks, isVerbatim } = await decode(source, name);
    if (isParquet(head)) {
      yield* parquetItems(isVerbatim ? path : chunks, name, span);
      return;
    }
    const bytes = isVerbatim
      ? withFile(path, (rest) => within(rest, { start: 0, end: span.end - span.start }), span.start)
      : within(watched(chunks, signal), span);
    yield parseRow(await buffer(bytes), key !== undefined);
  });
  for await (const reading of readings) return reading;
  return undefined;
}

function refuseUnreadable(head: Buffer, name: string): void {
  if (isLfsPointer(head)) throw lfsPointerError('malformed-dataset', name);
  for (const [pattern, what, remedy] of UNREADABLE) {
    if (pattern.test(head.toString('latin1')))
      throw new BenchError('malformed-dataset', `${name} is ${what}.`, { remedy });
  }
}

async function* watched(chunks: Chunks, signal?: AbortSignal, onRead?: (bytes: number) => void): Chunks {
  let bytes = 0;
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    onRead?.((bytes += chunk.length));
    yield chunk;
  }
}

async function* within(chunks: Chunks, { start, end }: Span): Chunks {
  let offset = 0;
  for await (const chunk of chunks) {
    if (offset + chunk.length > start) yield chunk.subarray(Math.max(0, start - offset), end - offset);
    offset += chunk.length;
    if (offset >= end) return;
  }
}
