import { createReadStream } from 'node:fs';
import { Readable } from 'node:stream';
import { BenchError, codeOf, messageOf } from '../model/errors';
import { asUtf8, CHUNK_BYTES, type Chunks, MEGABYTE, refuseLfsPointer, unpacked, withoutBom } from './bytes';

/** Counted after unpacking. */
export const MAX_CONTENT_BYTES = 256 * MEGABYTE;

/** A whole patch, log or report: gunzipped, as UTF-8 if it was UTF-16, less a leading BOM, and otherwise as it is. */
export async function readContent(path: string): Promise<Buffer> {
  const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  try {
    return await contentOf(file, path);
  } catch (error) {
    throw error instanceof BenchError ? error : unreadable(path, error);
  } finally {
    file.destroy();
  }
}

/** As `readContent`, for bytes from standard input. */
export function decodeContent(bytes: Buffer): Promise<Buffer> {
  return contentOf(Readable.from([bytes]), 'The input');
}

async function contentOf(source: Chunks, name: string): Promise<Buffer> {
  const { head, chunks } = await asUtf8(await unpacked(source, name));
  refuseLfsPointer(head, name);
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_CONTENT_BYTES) {
      throw new BenchError('file-too-large', `${name} holds more than ${MAX_CONTENT_BYTES / MEGABYTE} MB.`, {
        remedy: 'Check that it is the file you meant, or cut it down.',
      });
    }
    parts.push(chunk);
  }
  return withoutBom(Buffer.concat(parts));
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
      return new BenchError('unreadable-file', `Could not read ${path}.`, {
        details: [messageOf(cause)],
        remedy: 'Check the path, and that your user may read it.',
        cause,
      });
  }
}
