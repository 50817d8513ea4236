import { BenchError } from '../model/errors';
import type { Files } from '../model/file';
import type { Job } from '../model/job';
import type { TestGroup } from '../model/score';
import type { Environment } from '../model/task';
import type { Command } from '../runners/runner';
import type { Sandbox } from '../sandbox/sandbox';
import type { Workplace } from './benchmark';

/** Steps that the official procedure takes between the patch and the tests. */
export interface Build {
  /** Bash text. The tests keep its variables and its folder, and do not run if it exits. */
  readonly script: string;
  /** Whether a change to this file calls for it again. */
  follows(path: string): boolean;
}

/** How a sandbox that `prepare` has made, with `hiddenTests` applied, runs some of them. */
export interface QuickPlan extends Readonly<Record<TestGroup, readonly string[]>> {
  /** With the user and the network of the official run. */
  readonly environment: Environment;
  /** The two groups name files in place of tests: relative to the repository, or among `outsideFiles`. */
  readonly listsFiles?: boolean;
  /** The task's own. Empty where only the ids tell what runs the tests. */
  readonly commands: readonly Command[];
  readonly build?: Build;
  /** Hidden tests that are no part of the repository, by absolute path. */
  readonly outsideFiles?: Files;
  /** For a benchmark whose tests run in another repository than the solver's. */
  readonly apart?: {
    /** Where the solver's files are kept. */
    readonly solverRoot: string;
    /** In place of the benchmark's own, which would remove that repository. */
    readonly prepare: (sandbox: Sandbox, job: Job) => Promise<Workplace>;
  };
}

export function noQuickRuns(task: string, reason: string): BenchError {
  return new BenchError('no-quick-runs', `The tests of ${task} cannot be run one by one: ${reason}.`, {
    remedy: "Score the attempt, or run the repository's own tests in the work container.",
  });
}
