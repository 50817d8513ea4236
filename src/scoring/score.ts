import { createHash } from 'node:crypto';
import type { Candidate } from '../benchmarks/benchmark';
import { benchmarkOf } from '../benchmarks/registry';
import type { Job } from '../model/job';
import type { Log, Score } from '../model/score';
import type { Environment, Overrides, Task } from '../model/task';
import { diagnose } from '../reports/diagnose';
import type { Engine, Sandbox } from '../sandbox/sandbox';
import { sourceTree } from './source-tree';

export interface ScoreOptions {
  readonly suite?: string;
  readonly overrides?: Overrides;
}

export interface Scored {
  readonly score: Score;
  readonly logs: readonly Log[];
  /** The files that locations and stacks name, as they were when the tests ran. */
  readonly sources: ReadonlyMap<string, string>;
}

export function patchDigest(patch: Buffer): string {
  return createHash('sha256').update(patch).digest('hex');
}

/** Runs the benchmark's official procedure, and leaves no container behind however it ends. */
export async function scoreTask(
  engine: Engine,
  task: Task,
  candidate: Candidate,
  { suite, overrides }: ScoreOptions,
  job: Job,
): Promise<Scored> {
  const started = new Date();
  const sandboxes: Sandbox[] = [];
  const start = async (environment: Environment, snapshotOf?: Sandbox): Promise<Sandbox> => {
    // The user and the network are part of the official procedure; only the resources bend.
    const resources = { cpus: overrides?.cpus, memoryMb: overrides?.memoryMb, gpus: overrides?.gpus };
    const sandbox = await engine.start(environment, { overrides: resources, snapshotOf }, job);
    sandboxes.push(sandbox);
    return sandbox;
  };

  await engine.reap();
  try {
    const { verdict, logs, site } = await benchmarkOf(task).verify(task, candidate, { job, suite, start });
    job.progress('Reading the results');
    const { tests, sources } = site
      ? await diagnose(verdict.tests, logs, sourceTree(site.sandbox, site.root, job.signal))
      : { tests: verdict.tests, sources: new Map<string, string>() };
    const score: Score = {
      task: task.id,
      ...verdict,
      tests,
      patchSha256: candidate.kind === 'patch' ? patchDigest(candidate.patch) : undefined,
      imageId: sandboxes.at(-1)?.imageId,
      startedAt: started.toISOString(),
      durationMs: Date.now() - started.getTime(),
    };
    return { score, logs, sources };
  } finally {
    // A dead engine cannot remove them now, and must not hide the first error; it drops them when it restarts.
    await Promise.allSettled(sandboxes.map((sandbox) => sandbox.remove()));
  }
}
