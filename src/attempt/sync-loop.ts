import { coalesce } from './coalesce';

const SLOW_MS = 30_000;
/** With no sign of activity for this long an attempt is idle, so that its last frequent poll is over within 30 s. */
const IDLE_AFTER_MS = 25_000;

/**
 * The wait between polls, in multiples of what one takes, and its limits. A poll keeps up to two cores busy, and an idle
 * attempt should use under 2% of one.
 */
const RESTS = {
  active: { times: 3, leastMs: 1000, mostMs: SLOW_MS },
  idle: { times: 250, leastMs: 10_000, mostMs: 300_000 },
};

function pollDelayMs(quietMs: number, costMs: number): number {
  const { times, leastMs, mostMs } = quietMs < IDLE_AFTER_MS ? RESTS.active : RESTS.idle;
  return Math.max(leastMs, Math.min(SLOW_MS, quietMs / 10), Math.min(mostMs, times * costMs));
}

/**
 * Syncs again and again, since a container reports no changes: every second after any sign of activity, and
 * rarely while there is none. What is written on this side is pushed at once.
 */
export class SyncLoop {
  private readonly written = new Set<string>();
  /** The sync that the last incomplete push called for. */
  private fallback?: Promise<void>;
  private timer?: NodeJS.Timeout;
  private dueAt = Infinity;
  private quietSince = Date.now();
  /** What the last three syncs took. */
  private costsMs = [0, 0, 0];
  private stopped = false;

  /**
   * `sync` says whether anything changed, and reports its own failures. `send` pushes just some files, and says
   * whether that spared a sync.
   */
  constructor(
    private readonly sync: () => Promise<boolean>,
    private readonly send?: (paths: readonly string[]) => Promise<boolean>,
  ) {
    this.schedule();
  }

  /** Something may be changing files. */
  noteActivity(): void {
    this.quietSince = Date.now();
    if (this.timer && this.quietSince + this.delayMs() < this.dueAt) this.schedule();
  }

  /** A file of the mirror has been written or deleted. Resolves once the container has followed. */
  async push(path: string): Promise<void> {
    this.written.add(path);
    this.noteActivity();
    await this.pushWritten();
    // Waited for here, so that it does not hold up the next push.
    await this.fallback;
  }

  /** Resolves once a sync that began after this call has ended. */
  readonly now = coalesce(async () => {
    if (this.stopped) return;
    this.unschedule();
    const startedAt = Date.now();
    if (await this.sync().catch(() => false)) this.quietSince = Date.now();
    this.costsMs = [...this.costsMs.slice(1), Date.now() - startedAt];
    this.schedule();
  });

  /** Resolves once no sync is running. */
  async stop(): Promise<void> {
    this.stopped = true;
    this.unschedule();
    await Promise.all([this.now(), this.pushWritten()]);
  }

  private readonly pushWritten = coalesce(async () => {
    const paths = [...this.written];
    this.written.clear();
    if (this.stopped) return;
    if (!(await this.send?.(paths).catch(() => false))) this.fallback = this.now();
  });

  private delayMs(): number {
    // One sync that had much to copy, or waited for a score, says nothing of the next.
    const [, medianMs = 0] = [...this.costsMs].sort((a, b) => a - b);
    return pollDelayMs(Date.now() - this.quietSince, medianMs);
  }

  private schedule(): void {
    this.unschedule();
    if (this.stopped) return;
    const delayMs = this.delayMs();
    this.dueAt = Date.now() + delayMs;
    this.timer = setTimeout(() => void this.now(), delayMs);
  }

  private unschedule(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
