const BATCH_MS = 30;
/** While output is being left out, so that the notes which say so do not become a flood themselves. */
const FLOODED_BATCH_MS = 1000;
const BURST_CHARS = 1_000_000;
const CHARS_PER_MS = 20;
/** The end of a log is where its results are. */
const END_CHARS = 50_000;

/**
 * Passes live output on in batches, and of a flood only the newest lines. The page keeps and draws all that it is
 * given, so it gets one burst and then a steady rate.
 */
export class Throttle {
  private pending: string[] = [];
  private length = 0;
  private dropped = 0;
  private allowance = BURST_CHARS;
  private flushedAtMs = Date.now();
  private batchMs = BATCH_MS;
  private timer?: NodeJS.Timeout;

  constructor(private readonly show: (text: string) => void) {}

  readonly write = (text: string): void => {
    this.pending.push(text);
    this.length += text.length;
    if (this.length > 2 * BURST_CHARS) {
      this.pending = [this.take(BURST_CHARS)];
      this.length = BURST_CHARS;
    }
    this.timer ??= setTimeout(() => this.flush(0), this.batchMs);
  };

  /** Shows what waits. Call it when the output ends, and before anything else is written to the same place. */
  flush(leastChars = END_CHARS): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const now = Date.now();
    this.allowance = Math.min(BURST_CHARS, this.allowance + (now - this.flushedAtMs) * CHARS_PER_MS);
    this.flushedAtMs = now;
    const text = this.take(Math.max(this.allowance, leastChars));
    this.allowance = Math.max(0, this.allowance - text.length);
    this.batchMs = this.dropped > 0 ? FLOODED_BATCH_MS : BATCH_MS;
    if (this.dropped > 0) {
      const start = text.slice(0, -1).indexOf('\n') + 1;
      const count = (this.dropped + start).toLocaleString('en');
      this.show(`\n[${count} characters are not shown]\n${text.slice(start)}`);
    } else if (text !== '') this.show(text);
    this.dropped = 0;
  }

  private take(mostChars: number): string {
    const text = this.pending.join('');
    const excess = Math.max(0, text.length - mostChars);
    this.pending = [];
    this.length = 0;
    this.dropped += excess;
    return text.slice(excess);
  }
}
