import { mkdir } from 'node:fs/promises';
import type { Changes } from '../model/file';
import type { Job } from '../model/job';
import { listed } from '../model/text';
import { pauser } from '../patch/pause';
import type { Attempt } from './attempt';
import { ContainerSide } from './mirror/container-side';
import { updatedManifest, writeManifest } from './mirror/manifest';
import { markMirrorWhole } from './mirror/mirror';
import { isHostConfiguration, linkProblem } from './mirror/paths';
import type { Side } from './mirror/side';
import { batches, type Scans, survey, type Survey } from './mirror/survey';
import type { Agreement } from './mirror/sync';
import type { Provisioned } from './provision';

/**
 * Makes the container's files the baseline, and has Git write the mirror from that. It leaves what a first sync
 * would, but nobody can be editing yet, so no file needs a sync's care.
 */
export async function seed(attempt: Attempt, { sandbox, manifest }: Provisioned, job: Job): Promise<void> {
  const { baseline, folder } = attempt;
  const side = new ContainerSide({ ...manifest, sandbox, root: attempt.record.root }, job.signal);
  const scans: Scans = { container: await side.scan(), host: new Map(), agreements: new Map() };
  const found = await survey(scans, scans.agreements);
  await baseline.create(mirroredFiles(side, scans, found, job));

  job.progress('Writing the workspace');
  await mkdir(folder, { recursive: true });
  const record = async (): Promise<void> => {
    const pause = pauser(job.signal);
    const agreements = new Map<string, Agreement>();
    for (const [path, version] of await baseline.versions()) {
      if (agreements.size % 1000 === 0) await pause();
      const sighting = scans.container.get(path);
      agreements.set(path, { version, container: sighting?.settled ? sighting.stamp : undefined });
    }
    await writeManifest(attempt, updatedManifest(manifest, { ...found, agreements }));
  };
  // Neither may still be writing when a failure of the other removes the attempt.
  const steps = [baseline.checkOut(folder, job.signal), record()];
  await Promise.allSettled(steps);
  await Promise.all(steps);
  await baseline.cloneInto(folder);
  await markMirrorWhole(attempt);

  const skipped = [...found.skipped].filter(([path]) => !isHostConfiguration(path));
  if (skipped.length === 0) return;
  const reasons = skipped.map(([path, { reason }]) => `${path} (${reason})`);
  job.warn({
    code: 'not-mirrored',
    message: `These stay in the container only: ${listed(reasons, { most: 5 })}.`,
  });
}

/** Reads one batch ahead, so that the container works while Git does. Adds the links that it refuses to `skipped`. */
async function* mirroredFiles(
  side: Side,
  scans: Scans,
  { suspects, skipped }: Survey,
  job: Job,
): AsyncGenerator<Changes> {
  const pending = [...batches(suspects, scans)];
  let reading = side.read(pending.shift() ?? []);
  for (let copied = 0, isLast = false; !isLast;) {
    const files = await reading;
    isLast = pending.length === 0;
    reading = side.read(pending.shift() ?? []);
    reading.catch(() => undefined);
    for (const [path, entry] of files) {
      const reason = linkProblem(path, entry, process.platform);
      if (!reason) continue;
      files.delete(path);
      skipped.set(path, { reason, stamp: scans.container.get(path)?.stamp });
    }
    yield files;
    copied += files.size;
    if (!isLast) job.progress('Copying the repository', copied / suspects.length);
  }
}
