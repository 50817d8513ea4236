import { coalesce } from './coalesce';

const QUICK_MS = 1000;
const SLOW_MS = 30_000;
/** With no sign of activity for this long, an attempt is idle. */
export const IDLE_AFTER_MS = 30_000;

/** The wait between polls, in multiples of what one costs, and its limit. Idle, that is about 1% of the time. */
const RESTS = { active: { times: 3, mostMs: SLOW_MS }, idle: { times: 100, mostMs: 300_000 } };

/** How long to wait for the next poll, when the last took `costMs` and nothing has happened for `quietMs`. */
export function pollDelayMs(quietMs: number, costMs: number): number {
  const delayMs = ({ times, mostMs }: typeof RESTS.idle): number =>
    Math.max(QUICK_MS, Math.min(SLOW_MS, quietMs / 10), Math.min(mostMs, times * costMs));
  return delayMs(quietMs + delayMs(RESTS.active) < IDLE_AFTER_MS ? RESTS.active : RESTS.idle);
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
  private lastCostMs = 0;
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
    if (this.timer && this.quietSince + pollDelayMs(0, this.lastCostMs) < this.dueAt) this.schedule();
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
    this.lastCostMs = Date.now() - startedAt;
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

  private schedule(): void {
    this.unschedule();
    if (this.stopped) return;
    const delayMs = pollDelayMs(Date.now() - this.quietSince, this.lastCostMs);
    this.dueAt = Date.now() + delayMs;
    this.timer = setTimeout(() => void this.now(), delayMs);
  }

  private unschedule(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
