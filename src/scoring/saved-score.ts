import type { SavedRun } from '../benchmarks/benchmark';
import { benchmarkOf } from '../benchmarks/registry';
import type { Job } from '../model/job';
import type { Task } from '../model/task';
import type { SourceTree } from '../reports/diagnose';
import { offloaded } from '../threads/offload';
import { withFindings } from './findings';
import { patchDigest, type Scored } from './score';

export interface SavedOptions {
  /** When the run saved its results, in ISO 8601. */
  readonly savedAt: string;
  /** Without the repository's files, failures still get their messages and stacks. */
  readonly treeOf?: (suite: string | undefined) => Promise<SourceTree>;
}

export const gradeSavedAside = offloaded('grade-saved', (task: Task, saved: SavedRun) =>
  benchmarkOf(task).gradeSaved(task, saved),
);

/** Grades what an earlier run saved. It starts no container. */
export async function scoreSaved(
  task: Task,
  saved: SavedRun,
  { savedAt, treeOf }: SavedOptions,
  job: Job,
): Promise<Scored> {
  const graded = await gradeSavedAside(job.signal, task, saved);
  const tree = (await treeOf?.(graded.suite)) ?? emptyTree(task);
  const { verdict, sources } = await withFindings({ ...saved, task, verdict: graded }, tree, job);
  const score = {
    task: task.id,
    ...verdict,
    imported: true,
    hints: task.variants,
    patchSha256: saved.patch && patchDigest(saved.patch),
    startedAt: savedAt,
    durationMs: 0,
  };
  return { score, logs: saved.logs, sources };
}

function emptyTree({ environment }: Task): SourceTree {
  return {
    root: environment.workdir ?? '/',
    find: () => Promise.resolve([]),
    read: () => Promise.resolve(new Map()),
  };
}
