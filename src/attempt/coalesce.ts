/**
 * Wraps `work` so that calls never overlap, and those made while it waits or runs share one later run.
 * Each call settles when a run that began after it has.
 */
export function coalesce(work: () => Promise<void>, delayMs = 0): () => Promise<void> {
  let last: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= last.then(async () => {
      await new Promise((resolve) => setTimeout(resolve, delayMs));
      next = undefined;
      await work();
    });
    last = next.catch(() => undefined);
    return next;
  };
}
