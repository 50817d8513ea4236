/** At each end. A source file is seldom longer than both together. */
const KEPT_BYTES = 128 * 1024;

/** A command's output as it streams, less the middle of a long one. */
export class KeptOutput {
  private head = Buffer.alloc(0);
  private tail: Buffer[] = [];
  private tailBytes = 0;
  private total = 0;

  add(chunk: Buffer): void {
    this.total += chunk.length;
    const room = KEPT_BYTES - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    const rest = chunk.subarray(room);
    this.tail.push(rest);
    this.tailBytes += rest.length;
    if (this.tailBytes > 2 * KEPT_BYTES)
      [this.tail, this.tailBytes] = [[Buffer.concat(this.tail).subarray(-KEPT_BYTES)], KEPT_BYTES];
  }

  /** A cut is marked in a way that the interpreter of commands knows. */
  get text(): string {
    const tail = Buffer.concat(this.tail).subarray(-KEPT_BYTES);
    const cut = this.total - this.head.length - tail.length;
    const mark = Buffer.from(cut > 0 ? `\n... [${cut} characters truncated] ...\n` : '');
    return Buffer.concat([this.head, mark, tail]).toString();
  }
}
