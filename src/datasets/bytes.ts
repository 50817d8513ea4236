// From the bytes of a file as it was saved to the UTF-8 that it stands for, a chunk at a time.
import { createReadStream } from 'node:fs';
import { BenchError, codeOf, messageOf } from '../model/errors';
import { gunzipped, isGzip } from './gzip';

export type Chunks = AsyncIterable<Buffer>;

export const MEGABYTE = 1024 * 1024;

const CHUNK_BYTES = 256 * 1024;
const HEAD_BYTES = 256;
/** A browser or a script may compress what already was. A file that unpacks to itself must still end. */
const MAX_GZIP_LAYERS = 3;

/** Chunks whose first bytes have been looked at, and not consumed. */
interface Decoded {
  readonly head: Buffer;
  readonly chunks: Chunks;
  /** Whether these are still the file's own bytes, at their own offsets. */
  readonly isVerbatim: boolean;
}

/** Lends `use` the chunks of a file from `start` on, and closes the file however `use` ends. */
export async function* withFile<T>(
  path: string,
  use: (chunks: Chunks) => AsyncIterable<T>,
  start = 0,
): AsyncGenerator<T> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES, start: start || undefined });
  async function* chunks(): AsyncGenerator<Buffer> {
    try {
      yield* file as Chunks;
    } catch (error) {
      throw unreadable(path, error);
    }
  }
  try {
    yield* use(chunks());
  } finally {
    file.destroy();
  }
}

/** Undoes gzip and UTF-16, both known by content. `name` is what messages call the source. */
export async function decode(source: Chunks, name: string): Promise<Decoded> {
  let decoded = await peek(source, true);
  for (let layer = 0; layer < MAX_GZIP_LAYERS && isGzip(decoded.head); layer++) {
    decoded = await peek(gunzipped(decoded.chunks, name), false);
  }
  const encoding = utf16Of(decoded.head.toString('latin1'));
  return encoding ? peek(transcoded(decoded.chunks, encoding), false) : decoded;
}

/** Windows PowerShell writes UTF-16. With no byte order mark, the zero halves of the first characters tell. */
function utf16Of(head: string): string | undefined {
  if (/^(\xff\xfe|([^\0]\0){2})/.test(head)) return 'utf-16le';
  return /^(\xfe\xff|(\0[^\0]){2})/.test(head) ? 'utf-16be' : undefined;
}

async function* transcoded(source: Chunks, encoding: string): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  for await (const chunk of source) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

async function peek(source: Chunks, isVerbatim: boolean): Promise<Decoded> {
  const rest = source[Symbol.asyncIterator]();
  const first: Buffer[] = [];
  for (let size = 0; size < HEAD_BYTES;) {
    const next = await rest.next();
    if (next.done) break;
    first.push(next.value);
    size += next.value.length;
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield* first.splice(0);
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { head: Buffer.concat(first).subarray(0, HEAD_BYTES), chunks: chunks(), isVerbatim };
}

/** Explains why a file could not be opened or read. */
export function unreadable(path: string, cause: unknown): BenchError {
  switch (codeOf(cause)) {
    case 'ENOENT':
    case 'ENOTDIR':
      return new BenchError('source-not-found', `There is no file ${path}.`, { remedy: 'Check the path.' });
    case 'EISDIR':
      return new BenchError('unreadable-file', `${path} is a folder.`, { remedy: 'Name a file in it.' });
    default:
      return new BenchError('file-system', `Could not read ${path}.`, {
        details: [messageOf(cause)],
        remedy: 'Check the path, and that your user may read it.',
        cause,
      });
  }
}

export function notRereadable(code: string, name: string): BenchError {
  return new BenchError(code, `${name} is a pipe or a device, which can be read only once.`, {
    remedy: 'Save its content to a file, and name that.',
  });
}
