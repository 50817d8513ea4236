import type { Job } from '../model/job';

const LEAST_MS = 30_000;
const TIMES_GOLD = 5;

/** Half of a fix can loop for ever. Unless a limit is given, it follows the slowest run that has passed. */
export class TimeLimit {
  private slowestMs?: number;

  constructor(private readonly givenMs?: number) {}

  /** Undefined until a run has passed: the first is gold's, which sets the pace. */
  get ms(): number | undefined {
    if (this.slowestMs === undefined) return undefined;
    return this.givenMs ?? Math.max(LEAST_MS, TIMES_GOLD * this.slowestMs);
  }

  notePass(durationMs: number): void {
    this.slowestMs = Math.max(this.slowestMs ?? 0, durationMs);
  }
}

/** Undefined if `work` was stopped by a limit, each of which runs from the moment that it is set. */
export async function withinLimits<T>(
  job: Job,
  work: (job: Job, limit: (ms: number | undefined) => void) => Promise<T>,
): Promise<T | undefined> {
  const expiry = new AbortController();
  const timers: NodeJS.Timeout[] = [];
  const limit = (ms: number | undefined): void => {
    if (ms !== undefined) timers.push(setTimeout(() => expiry.abort(), Math.min(ms, 2 ** 31 - 1)));
  };
  try {
    return await work({ ...job, signal: AbortSignal.any([job.signal, expiry.signal]) }, limit);
  } catch (error) {
    if (expiry.signal.aborted && !job.signal.aborted) return undefined;
    throw error;
  } finally {
    timers.forEach(clearTimeout);
  }
}
