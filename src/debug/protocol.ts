import { BenchError } from '../model/errors';
import { isRow, parseJson } from '../model/json';
import type { Row } from '../model/task';

/** A request, response or event of the Debug Adapter Protocol. */
export type Message = Row;

const MAX_BYTES = 64 * 2 ** 20;
const HEADER = /^Content-Length: (\d+)\r\n\r\n/;
const HEADER_BYTES = 64;

export function framed(message: Message): string {
  const text = JSON.stringify(message);
  return `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;
}

/** The messages in a stream of frames, which is untrusted. */
export async function* messagesIn(stream: AsyncIterable<Buffer>): AsyncGenerator<Message> {
  let pending = Buffer.alloc(0);
  for await (const chunk of stream) {
    pending = Buffer.concat([pending, chunk]);
    for (;;) {
      const [header, length] = HEADER.exec(pending.toString('latin1', 0, HEADER_BYTES)) ?? [];
      if (header === undefined ? pending.length >= HEADER_BYTES : Number(length) > MAX_BYTES)
        throw garbled(pending);
      const end = (header?.length ?? Infinity) + Number(length ?? 0);
      if (pending.length < end) break;
      const message = parseJson(pending.toString('utf8', header?.length, end));
      if (!isRow(message)) throw garbled(pending);
      pending = pending.subarray(end);
      yield message;
    }
  }
}

/** An empty one in place of anything else, so that a message's fields can be read whatever it holds. */
export function objectOf(value: unknown): Row {
  return isRow(value) ? value : {};
}

export function objectsOf(value: unknown): Row[] {
  return Array.isArray(value) ? value.filter(isRow) : [];
}

function garbled(bytes: Buffer): BenchError {
  return new BenchError('debugger-failed', 'The debugger sent something that is no message.', {
    details: [JSON.stringify(bytes.toString('utf8', 0, 200))],
    remedy: 'Check that nothing in your patch prints when Python starts, as a sitecustomize.py may.',
  });
}
