import { setTimeout as delay } from 'node:timers/promises';
import { check, lock } from 'proper-lockfile';
import { codeOf } from '../model/errors';

/** A holder renews its lock as it works; one left by a killed process goes stale. */
const OPTIONS = { realpath: false, stale: 10_000, update: 2_000 };

/** Runs `work` while no other caller, in any process, holds `path`. */
export async function withLock<T>(path: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  const release = await acquire(path, signal);
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}

export function isLocked(path: string): Promise<boolean> {
  return check(path, OPTIONS);
}

async function acquire(path: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  for (;;) {
    try {
      // A lock is lost when the machine sleeps. That must not crash the host: writes check what they replace.
      return await lock(path, { ...OPTIONS, onCompromised: () => undefined });
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
      await delay(25, undefined, { signal });
    }
  }
}
