import type { FileEntry } from '../../model/file';
import { reconcile } from './reconcile';
import { type Side, type Version, versionOf, type Write } from './side';
import { batches, knownVersion, scanBoth, type Scans, type SideName, survey } from './survey';

/** What both sides held after the last sync, and each side's stamp for it where that can be trusted. */
export interface Agreement {
  readonly version: Version;
  readonly host?: string;
  readonly container?: string;
}

export interface Ends {
  readonly host: Side;
  readonly container: Side;
  /** Stores the container's side of a conflict. It is overwritten only after this has succeeded. */
  keep(path: string, entry: FileEntry): Promise<void>;
}

export interface SyncResult {
  readonly agreements: Map<string, Agreement>;
  readonly pulled: string[];
  readonly pushed: string[];
  /** Files that the two sides do not share, with the container's stamp if it has the file. */
  readonly skipped: Map<string, { readonly reason: string; readonly stamp?: string }>;
  /** Files that changed again in mid-sync; the next sync takes them. */
  readonly raced: string[];
}

/** Brings two sides together, three ways and by content. It scans them, unless that was done `earlier`. */
export async function syncSides(
  ends: Ends,
  before: ReadonlyMap<string, Agreement>,
  earlier?: Scans,
): Promise<SyncResult> {
  const scans = earlier ?? (await scanBoth(ends, before));
  const { agreements, skipped, suspects } = await survey(scans, before);
  const result: SyncResult = { agreements, skipped, pulled: [], pushed: [], raced: [] };
  for (const batch of batches(suspects, scans)) await syncBatch(ends, scans, batch, result);
  return result;
}

interface Observation {
  readonly version?: Version;
  /** Present whenever the version differs from the agreed one. */
  readonly entry?: FileEntry;
  readonly stamp?: string;
}

async function syncBatch(
  ends: Ends,
  scans: Scans,
  paths: readonly string[],
  result: SyncResult,
): Promise<void> {
  const { agreements } = result;
  const observe = async (side: SideName): Promise<(path: string) => Observation> => {
    const known = (path: string): Version | undefined =>
      knownVersion(side, agreements.get(path), scans[side].get(path));
    const entries = await ends[side].read(paths.filter((path) => !known(path)));
    return (path) => {
      const [entry, sighting] = [entries.get(path), scans[side].get(path)];
      return {
        version: known(path) ?? versionOf(entry),
        entry,
        stamp: sighting?.settled ? sighting.stamp : undefined,
      };
    };
  };
  const [onHost, inContainer] = await Promise.all([observe('host'), observe('container')]);

  const writes: Record<SideName, Write[]> = { host: [], container: [] };
  const next = new Map<string, Agreement | undefined>();
  for (const path of paths) {
    const [host, container] = [onHost(path), inContainer(path)];
    const step = reconcile(agreements.get(path)?.version, host.version, container.version);
    if (step === 'conflict' && container.entry) await ends.keep(path, container.entry);
    if (step === 'none') {
      next.set(path, host.version && { version: host.version, host: host.stamp, container: container.stamp });
    } else if (step === 'pull') {
      writes.host.push({ path, expected: host.version, entry: container.entry });
      next.set(path, container.version && { version: container.version, container: container.stamp });
    } else {
      writes.container.push({ path, expected: container.version, entry: host.entry });
      next.set(path, host.version && { version: host.version, host: host.stamp });
    }
  }

  for (const side of ['host', 'container'] as const) {
    const refusals = await ends[side].write(writes[side]);
    for (const { path } of writes[side]) {
      const refusal = refusals.get(path);
      if (refusal) next.delete(path);
      if (!refusal) result[side === 'host' ? 'pulled' : 'pushed'].push(path);
      else if (refusal === 'raced') result.raced.push(path);
      else result.skipped.set(path, { ...refusal, stamp: scans.container.get(path)?.stamp });
    }
  }
  for (const [path, agreement] of next) {
    if (agreement) agreements.set(path, agreement);
    else agreements.delete(path);
  }
}
