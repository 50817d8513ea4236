import { join } from 'node:path';
import type { Engine } from '../sandbox/sandbox';
import type { AttemptPaths } from './attempt';

/**
 * Who keeps the attempt's warm container, in which quick runs happen. It is not the attempt itself, so that it outlives
 * a lost work container, and `clean` takes it for unused.
 */
export function warmOwner(attemptId: string): string {
  return `${attemptId}/warm`;
}

/** Says what that container holds, and is locked while a run uses it. */
export function warmRecord({ records }: AttemptPaths): string {
  return join(records, 'warm-container.json');
}

export async function discardSandboxes(engine: Engine, attemptId: string): Promise<void> {
  await Promise.all([engine.discard(attemptId), engine.discard(warmOwner(attemptId))]);
}
