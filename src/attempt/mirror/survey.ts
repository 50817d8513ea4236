import { pauser } from '../../patch/pause';
import { unmirrorable } from './paths';
import type { Sighting, Version } from './side';
import type { Agreement, Ends, SyncResult } from './sync';

const MAX_FILE_MB = 16;
export const MAX_FILE_BYTES = MAX_FILE_MB * 2 ** 20;
const BATCH_BYTES = 32 * 2 ** 20;
const BATCH_FILES = 4000;

export type SideName = 'host' | 'container';

/** Both sides, as they were at some moment. A sync stays safe however old this is: it is only a hint. */
export interface Scans extends Record<SideName, ReadonlyMap<string, Sighting>> {
  /** As they stood before the scans began. */
  readonly agreements: ReadonlyMap<string, Agreement>;
}

export interface Survey extends Pick<SyncResult, 'agreements' | 'skipped'> {
  /** Files that must be read. Agreed ones are first, so a deleted file is out of the way of one that takes its name. */
  readonly suspects: string[];
}

export async function scanBoth(
  ends: Pick<Ends, SideName>,
  agreements: ReadonlyMap<string, Agreement>,
): Promise<Scans> {
  const [host, container] = await Promise.all([ends.host.scan(), ends.container.scan()]);
  return { host, container, agreements };
}

/** The agreed version, if a side is known to hold it without being read. */
export function knownVersion(
  side: SideName,
  agreement?: Agreement,
  sighting?: Sighting,
): Version | undefined {
  if (!agreement || !sighting) return undefined;
  const isKnown = sighting.version
    ? sighting.version === agreement.version
    : sighting.stamp === agreement[side];
  return isKnown ? agreement.version : undefined;
}

/** Sorts the files into those that are in step, those that cannot be mirrored, and the rest. */
export async function survey(scans: Scans, before: ReadonlyMap<string, Agreement>): Promise<Survey> {
  const { host, container } = scans;
  const pause = pauser(undefined);
  const agreements = new Map(before);
  const doubtful: string[] = [];
  let count = 0;
  for (const [path, agreement] of before) {
    if (++count % 1000 === 0) await pause();
    const [here, there] = [host.get(path), container.get(path)];
    // What neither side lists is gone from both, or ignored by both, unless it is newer than the scans.
    if (!here && !there && agreement === scans.agreements.get(path)) agreements.delete(path);
    else if (!knownVersion('host', agreement, here) || !knownVersion('container', agreement, there))
      doubtful.push(path);
  }
  const added = new Set<string>();
  for (const side of [host, container]) {
    await pause();
    for (const path of side.keys()) if (!before.has(path)) added.add(path);
  }

  const problems = unmirrorable(added, process.platform, agreements.keys());
  const skipped: Survey['skipped'] = new Map();
  const suspects: string[] = [];
  for (const path of [...doubtful, ...added]) {
    const isTooLarge = sizeOf(path, scans) > MAX_FILE_BYTES;
    const reason = isTooLarge ? `it is larger than ${MAX_FILE_MB} MB` : problems.get(path);
    if (reason) skipped.set(path, { reason, stamp: container.get(path)?.stamp });
    else suspects.push(path);
  }
  return { agreements, skipped, suspects };
}

/** Splits paths into as many as may be held in memory at once. */
export function* batches(paths: readonly string[], scans: Scans): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const path of paths) {
    batch.push(path);
    bytes += sizeOf(path, scans);
    if (bytes < BATCH_BYTES && batch.length < BATCH_FILES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function sizeOf(path: string, { host, container }: Scans): number {
  return Math.max(host.get(path)?.size ?? 0, container.get(path)?.size ?? 0);
}
