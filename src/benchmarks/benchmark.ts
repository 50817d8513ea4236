import type { Job } from '../model/job';
import type { Log, Verdict } from '../model/score';
import type { Environment, RequiredInterface, Row, Task } from '../model/task';
import type { Sandbox } from '../sandbox/sandbox';

/** What a benchmark says of a container that it has made ready for work. */
export interface Workplace {
  /** The absolute path of the folder to mirror. */
  readonly root: string;
  /** Shell text that activates the task's environment, after the image's own profile. */
  readonly activation?: string;
  /** Paths under `root` that the benchmark never submits, such as build output in the image. */
  readonly unsubmitted?: readonly string[];
  readonly submitsBinaries: boolean;
}

/** Patches are bytes: a repository may hold text in any encoding. */
export type Candidate =
  | { readonly kind: 'gold' }
  | {
      readonly kind: 'patch';
      readonly patch: Buffer;
      /** The work container that the patch was taken from, if any. Only the first `start` may use it, to copy it. */
      readonly work?: Sandbox;
    };

export interface Verification {
  readonly job: Job;
  /** Which of the task's test suites to run, where it has several. */
  readonly suite?: string;
  /** Starts a fresh sandbox, which the caller removes afterwards. */
  start(environment: Environment, snapshotOf?: Sandbox): Promise<Sandbox>;
}

export interface Verified {
  /** Its tests need only id, group and status: messages, stacks and lines are read from the logs afterwards. */
  readonly verdict: Verdict;
  readonly logs: readonly Log[];
  /** Where the tests ran, still running, so that their source can be read. Absent when none were started. */
  readonly site?: { readonly sandbox: Sandbox; readonly root: string };
}

export type Gold =
  | { readonly kind: 'patch'; readonly patch: Buffer }
  /** Known only by its effect: `run` solves the task in a prepared sandbox. */
  | { readonly kind: 'script'; run(sandbox: Sandbox, job: Job): Promise<void> }
  | { readonly kind: 'none'; readonly reason: string; readonly interfaces: readonly RequiredInterface[] };

/**
 * All that differs between benchmarks. The readers return undefined for what is not theirs, and throw a
 * `BenchError` with code `malformed-task`, naming the field or file, for what is theirs but broken.
 */
export interface Benchmark<Spec = unknown> {
  readonly name: string;
  readRow?(row: Row): Task<Spec> | undefined;
  readFolder?(folder: string): Promise<Task<Spec> | undefined>;
  /** Turns a fresh sandbox of the task's environment into the solver's, with no trace of the answer. */
  prepare(task: Task<Spec>, sandbox: Sandbox, job: Job): Promise<Workplace>;
  /** Runs the official procedure. Broken infrastructure rejects; it is never a verdict. */
  verify(task: Task<Spec>, candidate: Candidate, verification: Verification): Promise<Verified>;
  gold(task: Task<Spec>): Promise<Gold>;
}
