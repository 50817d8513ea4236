import type { Version } from './side';

/** In a conflict the mirror's version stays in place, and the container's is kept aside. */
export type SyncStep = 'none' | 'push' | 'pull' | 'conflict';

/** `agreed` is what both sides held after the last sync. Undefined means that the file does not exist. */
export function reconcile(agreed?: Version, host?: Version, container?: Version): SyncStep {
  if (host === container) return 'none';
  if (container === agreed) return 'push';
  if (host === agreed) return 'pull';
  // Both changed. An edit outlives a deletion.
  if (container === undefined) return 'push';
  return host === undefined ? 'pull' : 'conflict';
}
