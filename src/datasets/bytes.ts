// From the bytes of a file as it was saved to the UTF-8 that it stands for, a chunk at a time.
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { BenchError, codeOf, messageOf } from '../model/errors';
import { lfsPointerError, isLfsPointer } from './lfs';

export type Chunks = AsyncIterable<Buffer>;

export const MEGABYTE = 1024 * 1024;
export const CHUNK_BYTES = 256 * 1024;
export const BOM = Buffer.from('\uFEFF');

/** The code of a gzip stream that breaks off. What came before the break has been given. */
export const DAMAGED_GZIP = 'damaged-gzip';

const HEAD_BYTES = 256;
/** A browser or a script may compress what already was. A file that unpacks to itself must still end. */
const MAX_GZIP_LAYERS = 3;

/** Chunks whose first bytes have been looked at, and not consumed. */
export interface Peeked {
  readonly head: Buffer;
  readonly chunks: Chunks;
  /** Whether these are still the source's own bytes, at their own offsets. */
  readonly isVerbatim: boolean;
}

/** Gunzips whatever starts as gzip does. `name` is what messages call the source. */
export async function unpacked(source: Chunks, name: string): Promise<Peeked> {
  let peeked = await peek(source, true);
  for (
    let layer = 0;
    layer < MAX_GZIP_LAYERS && peeked.head[0] === 0x1f && peeked.head[1] === 0x8b;
    layer++
  ) {
    peeked = await peek(gunzipped(peeked.chunks, name), false);
  }
  return peeked;
}

/** Windows PowerShell writes UTF-16. With no byte order mark, the zero halves of the first characters tell. */
export async function asUtf8(peeked: Peeked): Promise<Peeked> {
  const head = peeked.head.toString('latin1');
  if (/^(\xff\xfe|([^\0]\0){2})/.test(head)) return peek(transcoded(peeked.chunks, 'utf-16le'), false);
  if (/^(\xfe\xff|(\0[^\0]){2})/.test(head)) return peek(transcoded(peeked.chunks, 'utf-16be'), false);
  return peeked;
}

export function refuseLfsPointer(head: Buffer, name: string): void {
  if (isLfsPointer(head)) throw lfsPointerError(name);
}

export function withoutBom(bytes: Buffer): Buffer {
  return bytes.subarray(0, BOM.length).equals(BOM) ? bytes.subarray(BOM.length) : bytes;
}

async function peek(source: Chunks, isVerbatim: boolean): Promise<Peeked> {
  const rest = source[Symbol.asyncIterator]();
  const first: Buffer[] = [];
  let failure: Promise<never> | undefined;
  for (let size = 0; size < HEAD_BYTES;) {
    const pending = rest.next();
    // A failure must not overtake the bytes before it.
    const next = await pending.catch(() => undefined);
    if (!next) failure = pending as Promise<never>;
    if (!next || next.done) break;
    first.push(next.value);
    size += next.value.length;
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    yield* first.splice(0);
    await failure;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return { head: Buffer.concat(first).subarray(0, HEAD_BYTES), chunks: chunks(), isVerbatim };
}

async function* gunzipped(source: Chunks, name: string): AsyncGenerator<Buffer> {
  try {
    const input = Readable.from(source, { objectMode: false });
    yield* pipeline(input, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined) as Chunks;
  } catch (error) {
    if (!codeOf(error)?.startsWith('Z_')) throw error;
    const problem = codeOf(error) === 'Z_BUF_ERROR' ? 'is cut short' : `is damaged (${messageOf(error)})`;
    throw new BenchError(DAMAGED_GZIP, `The gzip data of ${name} ${problem}.`, {
      remedy: 'Download or copy it again.',
    });
  }
}

async function* transcoded(source: Chunks, encoding: string): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  for await (const chunk of source) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}
