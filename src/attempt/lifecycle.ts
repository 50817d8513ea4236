import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Job } from '../model/job';
import type { Engine, Litter } from '../sandbox/sandbox';
import { type Attempt, type AttemptPaths, attemptPaths } from './attempt';
import { isLocked } from './lock';
import { keep, mirrorChanges, mirrorExists, revertMirror } from './mirror/mirror';
import type { Store } from './store';
import { WorkContainer } from './work-container';

/**
 * Starts an attempt over. Its scores stay, and its next use makes a fresh container.
 * Returns the file that holds the discarded changes as a patch, if there were any.
 */
export async function resetAttempt(engine: Engine, attempt: Attempt, job: Job): Promise<string | undefined> {
  const hasMirror = await mirrorExists(attempt);
  if (hasMirror) {
    // A container that has broken itself is a reason to reset, so it may not stand in the way.
    await WorkContainer.find(engine, attempt)
      .then((work) => work?.sync(job))
      .catch(() => job.signal.throwIfAborted());
  }
  return attempt.exclusively(async () => {
    const patch = hasMirror ? await attempt.baseline.diff(await mirrorChanges(attempt)) : Buffer.alloc(0);
    const saved =
      patch.length > 0 ? await keep(attempt, 'resets', 'discarded.patch', patch, patch) : undefined;
    await engine.discard(attempt.id);
    await rm(attempt.file('manifest.json'), { force: true });
    await revertMirror(attempt);
    return saved;
  }, job.signal);
}

/** Removes an attempt's files, and its container if `engine` answers; `clean` takes a container left behind. */
export async function deleteAttempt(engine: Promise<Engine>, attempt: Attempt, job: Job): Promise<void> {
  const discarded = engine.then((connected) => connected.discard(attempt.id));
  await discarded.catch(() => {
    const message =
      'The engine did not answer, so the work container is still there. Run `benchside clean` later.';
    job.warn({ code: 'container-left', message });
  });
  await attempt.exclusively(() => rm(attempt.paths.record), job.signal);
  await removeFolders(attempt.paths);
}

export async function removeFolders({ workspace, records }: AttemptPaths): Promise<void> {
  for (const folder of [workspace, records])
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** Removes caches, the remains of attempts whose making was cut off, and what no attempt uses on the engine. */
export async function clean(store: Store, engine: Engine): Promise<Litter> {
  const kept: string[] = [];
  for (const id of await store.ids()) {
    const paths = attemptPaths(store.home, id);
    // The lock is asked first: a maker writes both files before it lets go. Either one means that a user may
    // have worked here.
    if ((await isLocked(paths.record)) || existsSync(paths.record) || existsSync(paths.workspaceFile))
      kept.push(id);
    else await removeFolders(paths);
  }
  await rm(store.cacheFolder, { recursive: true, force: true });
  return engine.clean(kept);
}
