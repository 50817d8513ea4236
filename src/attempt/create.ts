import { cp, realpath } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import { type Job, keepingWarnings, type Warning } from '../model/job';
import type { Overrides, Task, TaskOrigin } from '../model/task';
import type { Engine } from '../sandbox/sandbox';
import { Attempt, type AttemptRecord, attemptPaths } from './attempt';
import { writeJson } from './json-file';
import { removeFolders } from './lifecycle';
import { withLock } from './lock';
import { nameProblem } from './mirror/paths';
import { applyOpeningPatch, type OnMisfit } from './opening-patch';
import { provision } from './provision';
import { seed } from './seed';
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
      variants: task.variants,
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
    if (patch) {
      await applyOpeningPatch(work, task, { patch, onMisfit }, job);
      await work.syncExclusively(job);
    }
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
