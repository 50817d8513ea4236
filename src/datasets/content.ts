import { Readable } from 'node:stream';
import { BenchError } from '../model/errors';
import { type Chunks, decode, MEGABYTE, withFile } from './bytes';
import { isLfsPointer, lfsPointerError } from './lfs';

/** Counted after unpacking. */
export const MAX_CONTENT_BYTES = 256 * MEGABYTE;

const BOM = Buffer.from('\uFEFF');

/** A whole patch, log or report: gunzipped, as UTF-8 if it was UTF-16, less a leading BOM, and otherwise as it is. */
export function readContent(path: string): Promise<Buffer> {
  return whole(withFile(path, (chunks) => contentOf(chunks, path)));
}

/** As `readContent`, for bytes from standard input. */
export function decodeContent(bytes: Buffer): Promise<Buffer> {
  return whole(contentOf(Readable.from([bytes]), 'The input'));
}

async function* contentOf(source: Chunks, name: string): AsyncGenerator<Buffer> {
  const { head, chunks } = await decode(source, name);
  if (isLfsPointer(head)) throw lfsPointerError('lfs-pointer', name);
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_CONTENT_BYTES) {
      throw new BenchError('file-too-large', `${name} holds more than ${MAX_CONTENT_BYTES / MEGABYTE} MB.`, {
        remedy: 'Check that it is the file you meant, or cut it down.',
      });
    }
    yield chunk;
  }
}

async function whole(chunks: Chunks): Promise<Buffer> {
  const parts: Buffer[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  const bytes = Buffer.concat(parts);
  return bytes.subarray(0, BOM.length).equals(BOM) ? bytes.subarray(BOM.length) : bytes;
}
