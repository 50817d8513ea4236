import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { BenchError } from '../../model/errors';
import type { Changes } from '../../model/file';
import { GIT_MODES } from '../../patch/objects';
import type { Attempt } from '../attempt';
import { HostSide } from './host-side';
import { readManifest } from './manifest';
import { nameProblem } from './paths';
import { type Side, type Sighting, type Version, versionOf } from './side';
import type { Agreement } from './sync';

/** The attempt's mirror as one end of a sync. */
export function mirrorSide(attempt: Attempt, agreements?: ReadonlyMap<string, Agreement>): Side {
  return new MirrorSide(attempt, agreements);
}

/** Has Git find what has changed, which it does sooner, and in another process. */
class MirrorSide extends HostSide implements Side {
  constructor(
    private readonly attempt: Attempt,
    agreements?: ReadonlyMap<string, Agreement>,
  ) {
    super(attempt.folder, {
      isExecutable: (path) => agreements?.get(path)?.version.startsWith(GIT_MODES.executable) ?? false,
      beforeOverwrite: async (path, { content }) =>
        void (await keep(attempt, 'overwritten', path, path, content)),
    });
  }

  async scan(): Promise<Map<string, Sighting>> {
    const [differing, baseline] = await Promise.all([this.differing(), this.attempt.baseline.versions()]);
    const sightings = new Map<string, Sighting>();
    for (const [path, version] of baseline)
      sightings.set(path, { version, size: 0, stamp: '', settled: false });
    for (const path of differing) sightings.delete(path);
    for (const [path, sighting] of await this.scanAt(differing)) sightings.set(path, sighting);
    return sightings;
  }

  /** The paths at which the mirror may differ from the baseline. */
  async differing(): Promise<string[]> {
    assertMirrorWhole(this.attempt);
    return this.attempt.baseline.differing(this.attempt.folder);
  }
}

export function assertMirrorWhole(attempt: Attempt): void {
  if (isMirrorWhole(attempt)) return;
  throw new BenchError(
    'mirror-missing',
    `The workspace folder ${attempt.folder} has been deleted, in whole or in part.`,
    {
      remedy: `Resume the attempt, or run \`benchside exec ${attempt.id} -- true\`, to restore it from its container.`,
    },
  );
}

/** An editor that saves an open file makes a deleted folder again, which must not pass for a mass deletion. */
export function isMirrorWhole(attempt: Attempt): boolean {
  return existsSync(markerOf(attempt));
}

export function markMirrorWhole(attempt: Attempt): Promise<void> {
  return writeFileAtomic(markerOf(attempt), '');
}

function markerOf({ folder }: Attempt): string {
  return join(folder, '.git', 'benchside-mirror');
}

/** Saves bytes that are about to leave the mirror or the container. Equal keys share a file. Returns its path. */
export async function keep(
  attempt: Attempt,
  why: 'conflicts' | 'overwritten' | 'resets',
  path: string,
  key: string | Buffer,
  content: Buffer,
): Promise<string> {
  const file = attempt.file(
    'kept',
    why,
    createHash('sha1').update(key).digest('hex').slice(0, 10),
    posix.basename(path),
  );
  await mkdir(dirname(file), { recursive: true });
  await writeFileAtomic(file, content);
  return file;
}

/** How one side differs from the baseline. It reads every file. */
export async function changesOn(side: Side, baseline: ReadonlyMap<string, Version>): Promise<Changes> {
  return changesAmong([...baseline.keys(), ...(await side.scan()).keys()], side, baseline);
}

/** How the mirror differs from the baseline. It needs no container. */
export async function mirrorChanges(attempt: Attempt): Promise<Changes> {
  // On Windows only the manifest knows which files are executable.
  const agreements = process.platform === 'win32' ? (await readManifest(attempt))?.agreements : undefined;
  const side = new MirrorSide(attempt, agreements);
  const [differing, baseline] = await Promise.all([side.differing(), attempt.baseline.versions()]);
  const suspects = [
    ...differing.filter((path) => baseline.has(path)),
    ...(await side.scanAt(differing)).keys(),
  ];
  for (const [path, { version }] of agreements ?? [])
    if (baseline.has(path) && baseline.get(path) !== version) suspects.push(path);
  return changesAmong(suspects, side, baseline);
}

async function changesAmong(
  paths: readonly string[],
  side: Side,
  baseline: ReadonlyMap<string, Version>,
): Promise<Changes> {
  const suspects = [...new Set(paths)].filter((path) => !nameProblem(path, process.platform));
  const entries = await side.read(suspects);
  const changed = suspects.filter((path) => versionOf(entries.get(path)) !== baseline.get(path));
  return new Map(changed.sort().map((path) => [path, entries.get(path)]));
}

/** Makes these changes in the mirror, whatever it holds. Returns the reasons for those it would not make. */
export async function overwriteMirror(attempt: Attempt, changes: Changes): Promise<Map<string, string>> {
  const side = mirrorSide(attempt, (await readManifest(attempt))?.agreements);
  const current = await side.read([...changes.keys()]);
  const writes = [...changes].map(([path, entry]) => ({
    path,
    entry,
    expected: versionOf(current.get(path)),
  }));
  const refusals = await side.write([
    ...writes.filter(({ entry }) => !entry),
    ...writes.filter(({ entry }) => entry),
  ]);
  return new Map(
    [...refusals].map(([path, why]) => [path, why === 'raced' ? 'it changed meanwhile' : why.reason]),
  );
}
