import { codeOf } from '../../model/errors';
import type { Chunks } from '../bytes';
import { DAMAGED_GZIP } from '../gzip';
import { NEWLINE } from './brackets';

/** A position in a stream of bytes. It holds only what has been looked at and not yet passed. */
export class Cursor {
  /** The bytes from the position on, as far as they have been read. Valid until the next `readMore`. */
  ahead: Buffer = Buffer.alloc(0);
  offset = 0;
  line = 1;
  /** Why the stream ended early, if it did. */
  damage: Error | undefined;

  private lineOffset = 0;
  private storage: Buffer = this.ahead;
  private readonly source: AsyncIterator<Buffer>;

  constructor(chunks: Chunks) {
    this.source = chunks[Symbol.asyncIterator]();
  }

  get column(): number {
    return this.offset - this.lineOffset;
  }

  /** Lengthens `ahead`. False at the end of the stream. */
  async readMore(): Promise<boolean> {
    const next = await this.source.next().catch((error: Error) => {
      if (codeOf(error) !== DAMAGED_GZIP) throw error;
      this.damage = error;
    });
    if (!next || next.done) return false;
    const length = this.ahead.length + next.value.length;
    let start = this.ahead.byteOffset;
    if (start + length > this.storage.length) {
      // Half of the storage stays free after a move, which keeps the copying linear.
      if (length * 2 > this.storage.length) this.storage = Buffer.allocUnsafeSlow(length * 4);
      this.ahead.copy(this.storage);
      start = 0;
    }
    next.value.copy(this.storage, start + this.ahead.length);
    this.ahead = this.storage.subarray(start, start + length);
    return true;
  }

  advance(count: number): void {
    const passed = this.ahead.subarray(0, count);
    for (let at = passed.indexOf(NEWLINE); at >= 0; at = passed.indexOf(NEWLINE, at + 1)) {
      this.line++;
      this.lineOffset = this.offset + at + 1;
    }
    this.offset += count;
    this.ahead = this.ahead.subarray(count);
  }

  /** Advances to the first byte that is not skipped, and returns it. Undefined at the end of the stream. */
  async skipWhile(isSkipped: (byte: number) => boolean): Promise<number | undefined> {
    do {
      const { ahead } = this;
      let count = 0;
      while (count < ahead.length && isSkipped(ahead[count]!)) count++;
      if (count > 0) this.advance(count);
    } while (this.ahead.length === 0 && (await this.readMore()));
    return this.ahead[0];
  }
}
