import { cp, mkdir, realpath } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import type { Changes } from '../model/file';
import { type Job, keepingWarnings, type Warning } from '../model/job';
import type { Overrides, Task, TaskOrigin } from '../model/task';
import { listed } from '../model/text';
import type { Engine } from '../sandbox/sandbox';
import { Attempt, type AttemptRecord, attemptPaths } from './attempt';
import { writeJson } from './json-file';
import { removeFolders } from './lifecycle';
import { withLock } from './lock';
import { ContainerSide } from './mirror/container-side';
import { HostSide } from './mirror/host-side';
import { updatedManifest, writeManifest } from './mirror/manifest';
import { markMirrorWhole, mirrorSide } from './mirror/mirror';
import { isHostConfiguration, nameProblem } from './mirror/paths';
import { type Agreement, syncSides } from './mirror/sync';
import { applyOpeningPatch, type OnMisfit } from './opening-patch';
import { provision, type Provisioned } from './provision';
import type { Store } from './store';
import { WorkContainer } from './work-container';
import { writeWorkspaceFile } from './workspace-file';

export interface OpenOptions {
  readonly overrides?: Overrides;
  /** Applied on top of the baseline, as if the solver had written it. */
  readonly patch?: Buffer;
  readonly onMisfit?: OnMisfit;
  readonly prediction?: AttemptRecord['prediction'];
  /** The last step of making it, before any window can see it. */
  readonly finish?: (attempt: Attempt, job: Job) => Promise<void>;
}

/** Starts an attempt: container, mirror and baseline. If any step fails, nothing of it remains. */
export async function createAttempt(
  store: Store,
  engine: Engine,
  task: Task,
  { overrides, patch, onMisfit = 'refuse', prediction, finish }: OpenOptions,
  caller: Job,
): Promise<WorkContainer> {
  const warnings: Warning[] = [];
  const job = keepingWarnings(caller, warnings);
  const { unscorable } = task;
  if (unscorable) job.warn({ code: unscorable.code, message: `${unscorable.message} ${unscorable.remedy}` });
  const id = await store.claimId(task.id);
  const paths = attemptPaths(store.home, id);
  const create = async (): Promise<WorkContainer> => {
    const provisioned = await provision(engine, task, { attempt: id, overrides }, job);
    const { root, submitsBinaries } = provisioned.workplace;
    const attempt = new Attempt(store.home, id, {
      task: task.id,
      benchmark: task.benchmark,
      createdAt: new Date().toISOString(),
      origin: await copyOrigin(task.origin, paths.taskCopies),
      root,
      mirrorName: mirrorName(task, root),
      submitsBinaries,
      overrides,
      prediction,
      warnings,
    });
    job.progress('Copying the repository');
    await seed(attempt, provisioned, job);
    const work = new WorkContainer(attempt, provisioned.sandbox);
    if (patch) await applyOpeningPatch(work, task, { patch, onMisfit }, job);
    await work.syncExclusively(job);
    await finish?.(attempt, job);
    await writeWorkspaceFile(attempt);
    await writeJson(paths.record, attempt.record);
    return work;
  };
  try {
    return await withLock(paths.record, create);
  } catch (error) {
    await Promise.allSettled([engine.discard(id), removeFolders(paths)]);
    throw error;
  }
}

async function copyOrigin(origin: TaskOrigin, copies: string): Promise<AttemptRecord['origin']> {
  if ('row' in origin) return origin;
  const folderName = basename(origin.folder);
  await cp(await realpath(origin.folder), join(copies, folderName), {
    recursive: true,
    verbatimSymlinks: true,
  });
  return { folderName };
}

function mirrorName(task: Task, root: string): string {
  const name = posix.basename(task.repo || root);
  return nameProblem(name, 'win32') ? 'repository' : name;
}

/** The first sync, into an empty mirror; what it brings becomes the baseline. */
async function seed(attempt: Attempt, { sandbox, manifest }: Provisioned, job: Job): Promise<void> {
  await mkdir(attempt.folder, { recursive: true });
  const host = new HostSide(attempt.folder);
  const container = new ContainerSide({ ...manifest, sandbox, root: attempt.record.root }, job.signal);
  const result = await syncSides({ host, container, keep: () => Promise.resolve() }, new Map());

  await attempt.baseline.create(mirroredFiles(attempt, result.agreements));
  await attempt.baseline.cloneInto(attempt.folder);
  await markMirrorWhole(attempt);
  await writeManifest(attempt, updatedManifest(manifest, result));

  const skipped = [...result.skipped].filter(([path]) => !isHostConfiguration(path));
  if (skipped.length === 0) return;
  const reasons = skipped.map(([path, { reason }]) => `${path} (${reason})`);
  job.warn({
    code: 'not-mirrored',
    message: `These stay in the container only: ${listed(reasons, { most: 5 })}.`,
  });
}

async function* mirroredFiles(
  attempt: Attempt,
  agreements: ReadonlyMap<string, Agreement>,
): AsyncGenerator<Changes> {
  const side = mirrorSide(attempt, agreements);
  const paths = [...agreements.keys()];
  while (paths.length > 0) yield await side.read(paths.splice(0, 500));
}
