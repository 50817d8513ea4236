import { createHash } from 'node:crypto';
import type { Candidate, Verified } from '../benchmarks/benchmark';
import { benchmarkOf } from '../benchmarks/registry';
import { messageOf } from '../model/errors';
import type { Job } from '../model/job';
import type { Log, Score, Verdict } from '../model/score';
import type { Environment, Overrides, Task } from '../model/task';
import { patchWarnings } from '../patch/parse';
import { diagnose } from '../reports/diagnose';
import type { Engine, Sandbox } from '../sandbox/sandbox';
import { sourceTree } from './source-tree';

export interface ScoreOptions {
  readonly suite?: string;
  readonly overrides?: Overrides;
  /** Called once the candidate's work container is free to change. */
  readonly onWorkRead?: () => void;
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
  { suite, overrides, onWorkRead }: ScoreOptions,
  job: Job,
): Promise<Scored> {
  const started = new Date();
  const sandboxes: Sandbox[] = [];
  const start = async (environment: Environment, snapshotOf?: Sandbox): Promise<Sandbox> => {
    // The user and the network are part of the official procedure; only the resources bend.
    const resources = { cpus: overrides?.cpus, memoryMb: overrides?.memoryMb, gpus: overrides?.gpus };
    if (!snapshotOf) onWorkRead?.();
    const sandbox = await engine.start(environment, { overrides: resources, snapshotOf }, job);
    sandboxes.push(sandbox);
    onWorkRead?.();
    return sandbox;
  };

  await engine.reap();
  try {
    const verified = await benchmarkOf(task).verify(task, candidate, { job, suite, start });
    const { verdict, sources } = await diagnosed(verified, job);
    const patch = candidate.kind === 'patch' ? candidate.patch : undefined;
    const score: Score = {
      task: task.id,
      ...verdict,
      warnings: [...verdict.warnings, ...(patch ? patchWarnings(patch) : [])],
      patchSha256: patch && patchDigest(patch),
      imageId: sandboxes.at(-1)?.imageId,
      startedAt: started.toISOString(),
      durationMs: Date.now() - started.getTime(),
    };
    return { score, logs: verified.logs, sources };
  } finally {
    // A dead engine cannot remove them now, and must not hide the first error; it drops them when it restarts.
    await Promise.allSettled(sandboxes.map((sandbox) => sandbox.remove()));
  }
}

/** Adds messages and lines to a verdict, which stands even if that fails. */
async function diagnosed(
  { verdict, logs, site }: Verified,
  job: Job,
): Promise<{ verdict: Verdict; sources: ReadonlyMap<string, string> }> {
  if (!site) return { verdict, sources: new Map() };
  job.progress('Reading the results');
  try {
    const { tests, sources } = await diagnose(
      verdict.tests,
      logs,
      sourceTree(site.sandbox, site.root, job.signal),
    );
    return { verdict: { ...verdict, tests }, sources };
  } catch (error) {
    job.signal.throwIfAborted();
    const warning = {
      code: 'no-details',
      message: `The tests' messages and lines could not be read. ${messageOf(error)}`,
    };
    return { verdict: { ...verdict, warnings: [...verdict.warnings, warning] }, sources: new Map() };
  }
}
