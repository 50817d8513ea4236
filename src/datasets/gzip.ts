import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { BenchError, codeOf, messageOf } from '../model/errors';

export const DAMAGED_GZIP = 'damaged-gzip';

/** Deflate expands at most a thousandfold, so this bounds what one step can produce. */
const STEP_BYTES = 16 * 1024;

export function isGzip(head: Buffer): boolean {
  return head[0] === 0x1f && head[1] === 0x8b;
}

/** Gives what comes before a cut or damage, and then rejects. A pipe would drop what it still held. */
export async function* gunzipped(source: AsyncIterable<Buffer>, name: string): AsyncGenerator<Buffer> {
  const gunzip = createGunzip({ chunkSize: 4 * STEP_BYTES });
  const output: Buffer[] = [];
  gunzip.on('data', (chunk: Buffer) => output.push(chunk));
  const ended = finished(gunzip).catch((error: unknown) => error);
  try {
    for await (const chunk of source) {
      for (let start = 0; start < chunk.length && !gunzip.destroyed; start += STEP_BYTES) {
        const step = chunk.subarray(start, start + STEP_BYTES);
        await Promise.race([new Promise((resolve) => gunzip.write(step, resolve)), ended]);
        yield* output.splice(0);
      }
      if (gunzip.destroyed) break;
    }
    gunzip.end();
    const failure = await ended;
    yield* output;
    if (failure) throw damaged(name, failure);
  } finally {
    gunzip.destroy();
  }
}

function damaged(name: string, error: unknown): BenchError {
  const problem = codeOf(error) === 'Z_BUF_ERROR' ? 'is cut short' : `is damaged (${messageOf(error)})`;
  return new BenchError(DAMAGED_GZIP, `The gzip data of ${name} ${problem}.`, {
    remedy: 'Download or copy it again.',
  });
}
