import { isDeepStrictEqual } from 'node:util';
import type { Attempt } from '../attempt';
import { ManifestFile } from './manifest-file';
import type { Version } from './side';
import type { Agreement, SyncResult } from './sync';

export interface Skipped {
  readonly reason: string;
  readonly stamp?: string;
  /** Whether the container's file has changed since the container was made. */
  readonly changed: boolean;
}

/** How the mirror and one particular container stood after their last sync. */
export interface Manifest {
  readonly container: string;
  /** `uid:gid` of the user who works in it. */
  readonly owner: string;
  readonly unsubmitted: readonly string[];
  readonly agreements: ReadonlyMap<string, Agreement>;
  /** Undefined before the first sync. */
  readonly skipped?: ReadonlyMap<string, Skipped>;
}

const files = new WeakMap<Attempt, ManifestFile>();

function fileOf(attempt: Attempt): ManifestFile {
  const file =
    files.get(attempt) ?? new ManifestFile(attempt.file('manifest.json'), attempt.file('pushes.json'));
  files.set(attempt, file);
  return file;
}

/** Cheap to repeat. */
export function readManifest(attempt: Attempt): Promise<Manifest | undefined> {
  return fileOf(attempt).read();
}

export function writeManifest(attempt: Attempt, manifest: Manifest): Promise<void> {
  return fileOf(attempt).write(manifest);
}

/** Records that both sides now hold these versions, at a cost that does not grow with the repository. */
export function recordPushes(attempt: Attempt, versions: ReadonlyMap<string, Version>): Promise<void> {
  return fileOf(attempt).amend(versions);
}

/** Writes the manifest as a sync leaves it, unless its file says the same already. */
export async function recordOutcome(attempt: Attempt, before: Manifest, result: SyncResult): Promise<void> {
  const after = updatedManifest(before, result);
  const isSame =
    isDeepStrictEqual(before.skipped, after.skipped) && agree(before.agreements, after.agreements);
  if (!isSame || fileOf(attempt).hasAmendments) await writeManifest(attempt, after);
}

export function updatedManifest(
  before: Manifest,
  result: Pick<SyncResult, 'agreements' | 'skipped'>,
): Manifest {
  const skipped = [...result.skipped].map(([path, { reason, stamp }]) => {
    const earlier = before.skipped?.get(path);
    const changed = before.skipped !== undefined && (earlier?.changed === true || earlier?.stamp !== stamp);
    return [path, { reason, stamp, changed }] as const;
  });
  return { ...before, agreements: result.agreements, skipped: new Map(skipped) };
}

function agree(one: Manifest['agreements'], other: Manifest['agreements']): boolean {
  for (const [path, { version, host, container }] of one) {
    const twin = other.get(path);
    if (twin?.version !== version || twin.host !== host || twin.container !== container) return false;
  }
  return one.size === other.size;
}
