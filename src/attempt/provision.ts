import type { Workplace } from '../benchmarks/benchmark';
import { benchmarkOf } from '../benchmarks/registry';
import type { Job } from '../model/job';
import type { Overrides, Task } from '../model/task';
import type { Engine, Sandbox } from '../sandbox/sandbox';
import type { Attempt } from './attempt';
import { ContainerSide } from './mirror/container-side';
import { type Manifest, writeManifest } from './mirror/manifest';
import { versionOf } from './mirror/side';
import type { Agreement } from './mirror/sync';
import { installShell } from './shell';

export interface Provisioned {
  readonly sandbox: Sandbox;
  readonly workplace: Workplace;
  readonly manifest: Manifest;
}

interface ProvisionOptions {
  readonly attempt: string;
  readonly overrides?: Overrides;
  /** In place of the benchmark's own. */
  readonly prepare?: (sandbox: Sandbox, job: Job) => Promise<Workplace>;
}

/** Starts a container for an attempt and makes it ready for work. Leaves none behind if that fails. */
export async function provision(
  engine: Engine,
  task: Task,
  { prepare, ...options }: ProvisionOptions,
  job: Job,
): Promise<Provisioned> {
  const sandbox = await engine.start(task.environment, options, job);
  try {
    job.progress('Preparing the container');
    const workplace = await (prepare?.(sandbox, job) ?? benchmarkOf(task).prepare(task, sandbox, job));
    const owner = await installShell(sandbox, workplace, job.signal);
    const { unsubmitted = [] } = workplace;
    return {
      sandbox,
      workplace,
      manifest: { container: sandbox.id, owner, unsubmitted, agreements: new Map() },
    };
  } catch (error) {
    await sandbox.remove().catch(() => undefined);
    throw error;
  }
}

/** Gives an attempt a new container, such that the next sync makes it hold what the mirror does. */
export async function reprovision(
  engine: Engine,
  attempt: Attempt,
  overrides: Overrides | undefined,
  job: Job,
): Promise<Sandbox> {
  await engine.discard(attempt.id);
  const options = { attempt: attempt.id, overrides: { ...attempt.record.overrides, ...overrides } };
  const { sandbox, manifest } = await provision(engine, await attempt.task(), options, job);

  // Whatever it holds counts as agreed, or a file that the image now makes differently would pass for an edit.
  const side = new ContainerSide({ ...manifest, sandbox, root: attempt.record.root }, job.signal);
  const [baseline, sightings] = await Promise.all([attempt.baseline.versions(), side.scan()]);
  const agreements = new Map<string, Agreement>();
  for (const paths = [...baseline.keys()]; paths.length > 0;) {
    for (const [path, entry] of await side.read(paths.splice(0, 2000))) {
      const sighting = sightings.get(path);
      agreements.set(path, {
        version: versionOf(entry),
        container: sighting?.settled ? sighting.stamp : undefined,
      });
    }
  }
  await writeManifest(attempt, { ...manifest, agreements });

  const drifted = [...baseline].filter(([path, version]) => agreements.get(path)?.version !== version);
  if (drifted.length > 0) {
    const message = `The image has changed since this attempt began: ${drifted.length} file(s) differ, such as ${drifted[0]?.[0]}. The workspace keeps its own.`;
    job.warn({ code: 'image-changed', message });
  }
  return sandbox;
}
