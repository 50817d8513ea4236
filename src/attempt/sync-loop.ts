import { coalesce } from './coalesce';

const QUICK_MS = 1000;
const IDLE_MS = 30_000;

/**
 * Syncs again and again, since a container reports no changes: every second after any sign of activity, and
 * ever more rarely while there is none.
 */
export class SyncLoop {
  private timer?: NodeJS.Timeout;
  private quietSince = Date.now();
  private lastCostMs = 0;
  private stopped = false;

  /** `sync` says whether anything changed, and reports its own failures. */
  constructor(private readonly sync: () => Promise<boolean>) {
    this.schedule();
  }

  /** Something may be changing files. */
  noteActivity(): void {
    const wasSlow = this.intervalMs() > QUICK_MS;
    this.quietSince = Date.now();
    if (wasSlow) this.schedule();
  }

  /** Resolves once a sync that began after this call has ended. */
  readonly now = coalesce(async () => {
    if (this.stopped) return;
    clearTimeout(this.timer);
    const startedAt = Date.now();
    if (await this.sync().catch(() => false)) this.quietSince = Date.now();
    this.lastCostMs = Date.now() - startedAt;
    this.schedule();
  });

  /** Resolves once no sync is running. */
  stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    return this.now();
  }

  private intervalMs(): number {
    return Math.min(IDLE_MS, Math.max(QUICK_MS, (Date.now() - this.quietSince) / 10));
  }

  private schedule(): void {
    clearTimeout(this.timer);
    // In a very large repository, polling must not take up the machine.
    const delayMs = Math.max(this.intervalMs(), Math.min(IDLE_MS, 3 * this.lastCostMs));
    if (!this.stopped) this.timer = setTimeout(() => void this.now(), delayMs);
  }
}
