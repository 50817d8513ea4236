import type { Attempt } from '../attempt';
import { readJson, writeJson } from '../json-file';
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

type Stored = Omit<Manifest, 'agreements' | 'skipped'> & {
  readonly agreements: [string, Agreement][];
  readonly skipped?: [string, Skipped][];
};

export async function readManifest(attempt: Attempt): Promise<Manifest | undefined> {
  const stored = await readJson<Stored>(attempt.file('manifest.json'));
  return (
    stored && {
      ...stored,
      agreements: new Map(stored.agreements),
      skipped: stored.skipped && new Map(stored.skipped),
    }
  );
}

export function writeManifest(attempt: Attempt, manifest: Manifest): Promise<void> {
  const { agreements, skipped } = manifest;
  const stored: Stored = { ...manifest, agreements: [...agreements], skipped: skipped && [...skipped] };
  return writeJson(attempt.file('manifest.json'), stored);
}

export function updatedManifest(before: Manifest, result: SyncResult): Manifest {
  const skipped = [...result.skipped].map(([path, { reason, stamp }]) => {
    const earlier = before.skipped?.get(path);
    const changed = before.skipped !== undefined && (earlier?.changed === true || earlier?.stamp !== stamp);
    return [path, { reason, stamp, changed }] as const;
  });
  return { ...before, agreements: result.agreements, skipped: new Map(skipped) };
}
