import { readFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import type { Attempt } from '../attempt/attempt';
import { ContainerSide } from '../attempt/mirror/container-side';
import { readManifest } from '../attempt/mirror/manifest';
import { changesOn } from '../attempt/mirror/mirror';
import type { Gold } from '../benchmarks/benchmark';
import { benchmarkOf } from '../benchmarks/registry';
import type { Changes } from '../model/file';
import type { Job } from '../model/job';
import type { Task } from '../model/task';
import { applyLeniently } from '../patch/apply';
import { touchedPaths } from '../patch/parse';
import type { Engine } from '../sandbox/sandbox';

export type RevealedGold =
  { readonly kind: 'changes'; readonly changes: Changes } | Extract<Gold, { kind: 'none' }>;

/**
 * Works out what gold does to the attempt's baseline, and records that it was revealed.
 * `connect` is called only for a gold that is a script, the first time.
 */
export async function revealGold(
  attempt: Attempt,
  connect: () => Promise<Engine>,
  job: Job,
): Promise<RevealedGold> {
  const task = await attempt.task();
  const gold = await benchmarkOf(task).gold(task);
  if (gold.kind === 'none') return gold;

  const patch =
    gold.kind === 'patch'
      ? gold.patch
      : await cached(attempt.file('gold.patch'), async () =>
          effectOf(gold, task, attempt, await connect(), job),
        );
  const { changes } = await applyLeniently(
    patch,
    await attempt.baseline.read(touchedPaths(patch)),
    job.signal,
  );
  await attempt.recordReveal();
  return { kind: 'changes', changes };
}

async function cached(file: string, compute: () => Promise<Buffer>): Promise<Buffer> {
  const known = await readFile(file).catch(() => undefined);
  if (known) return known;
  const computed = await compute();
  await writeFileAtomic(file, computed);
  return computed;
}

/** Runs the solution in a scratch container, never the solver's, and returns what it changed. */
async function effectOf(
  gold: Extract<Gold, { kind: 'script' }>,
  task: Task,
  attempt: Attempt,
  engine: Engine,
  job: Job,
): Promise<Buffer> {
  const sandbox = await engine.start(task.environment, {}, job);
  try {
    job.progress('Running the reference solution');
    const { root, unsubmitted = [] } = await benchmarkOf(task).prepare(task, sandbox, job);
    await gold.run(sandbox, job);
    const unmirrored = [...((await readManifest(attempt))?.skipped?.keys() ?? [])];
    const side = new ContainerSide(
      { sandbox, root, owner: '0:0', unsubmitted: [...unsubmitted, ...unmirrored] },
      job.signal,
    );
    return await attempt.baseline.diff(await changesOn(side, await attempt.baseline.versions()));
  } finally {
    await sandbox.remove().catch(() => undefined);
  }
}
