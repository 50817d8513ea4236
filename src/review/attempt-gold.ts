import { readFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import type { Attempt } from '../attempt/attempt';
import { ContainerSide } from '../attempt/mirror/container-side';
import { readManifest } from '../attempt/mirror/manifest';
import { changesOn } from '../attempt/mirror/mirror';
import { applyToBaseline } from '../attempt/patching';
import type { Gold } from '../benchmarks/benchmark';
import { benchmarkOf } from '../benchmarks/registry';
import type { Changes } from '../model/file';
import { BenchError } from '../model/errors';
import type { Job, Warning } from '../model/job';
import type { Task } from '../model/task';
import type { Engine } from '../sandbox/sandbox';

export type RevealedGold =
  { readonly kind: 'changes'; readonly changes: Changes } | Extract<Gold, { kind: 'none' }>;

/** As `goldChanges`, and records that gold was revealed. */
export async function revealGold(
  attempt: Attempt,
  connect: () => Promise<Engine>,
  job: Job,
): Promise<RevealedGold> {
  const gold = await goldChanges(attempt, connect, job);
  if (gold.kind === 'changes') await attempt.recordReveal();
  return gold;
}

/**
 * Works out what gold does to the attempt's baseline. Whoever shows any of it must record that.
 * `connect` is called only for a gold that is a script, the first time.
 */
export async function goldChanges(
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
      : await cachedEffect(
          attempt,
          (job) => connect().then((engine) => effectOf(gold, task, attempt, engine, job)),
          job,
        );
  const { changes } = await applyToBaseline(attempt, patch, job);
  return { kind: 'changes', changes };
}

/** What a script that failed has done is shown with its warning, but never kept, and never if it did nothing. */
async function cachedEffect(attempt: Attempt, run: (job: Job) => Promise<Buffer>, job: Job): Promise<Buffer> {
  const file = attempt.file('gold.patch');
  const known = await readFile(file).catch(() => undefined);
  if (known) return known;

  let failure: Warning | undefined;
  const patch = await run({
    ...job,
    warn: (warning) => (warning.code === 'solution-failed' ? (failure = warning) : job.warn(warning)),
  });
  if (!failure) await writeFileAtomic(file, patch);
  else if (patch.length > 0) job.warn(failure);
  else
    throw new BenchError('solution-failed', failure.message, {
      remedy: 'Read its output, and check that it has the network and the time that it needs.',
    });
  return patch;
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
