import { MAX_FILE_BYTES } from './survey';
import { type Version, versionOf, type Write } from './side';
import type { Agreement, Ends } from './sync';

export interface PushResult {
  readonly pushed: Map<string, Version>;
  /** False when only a full sync can tell what to do with one of the files. */
  readonly isComplete: boolean;
}

/**
 * Sends edits of files that both sides share, with no scan and in one exchange. Each write expects the agreed version,
 * so it happens only where a sync would have pushed too.
 */
export async function pushEdits(
  { host, container }: Pick<Ends, 'host' | 'container'>,
  agreements: ReadonlyMap<string, Agreement>,
  paths: readonly string[],
): Promise<PushResult> {
  // A new file may be ignored, or have a name that cannot be mirrored.
  const entries = await host.read(paths.filter((path) => agreements.has(path)));
  const edits = [...entries].filter(([, { content }]) => content.length <= MAX_FILE_BYTES);
  const pushed = new Map<string, Version>();
  const writes: Write[] = [];
  for (const [path, entry] of edits) {
    const [version, expected] = [versionOf(entry), agreements.get(path)?.version];
    if (version === expected) continue;
    pushed.set(path, version);
    writes.push({ path, entry, expected });
  }
  const refusals = await container.write(writes);
  for (const path of refusals.keys()) pushed.delete(path);
  return { pushed, isComplete: edits.length === new Set(paths).size && refusals.size === 0 };
}
