import type { Attempt } from '../attempt/attempt';
import type { QuickPlan } from '../benchmarks/quick-plan';
import { benchmarkOf } from '../benchmarks/registry';
import { BenchError } from '../model/errors';
import type { Changes } from '../model/file';
import type { Job } from '../model/job';
import type { Task } from '../model/task';
import { touchedPaths } from '../patch/parse';
import type { SourceTree } from '../reports/diagnose';
import { RUNNERS, runnerFor } from '../runners/registry';
import type { Runner, TaskTests } from '../runners/runner';
import { hiddenTests, overlaidTree } from '../scoring/attempt-tree';
import { type KnownTest, listTestsAside } from './listing';

/** An attempt's hidden tests, and what runs them. No edit of the solver's changes it, so it may be kept. */
export interface Suite {
  readonly attempt: Attempt;
  readonly task: Task;
  readonly plan: QuickPlan;
  /** What the hidden tests make of the baseline. */
  readonly hidden: Changes;
  readonly tests: readonly KnownTest[];
  /** What runners are told. */
  readonly facts: TaskTests;
  readonly runner?: Runner;
}

/** It needs no container. It records nothing: whoever shows its tests calls `recordTestsShown`. */
export async function readSuite(attempt: Attempt, name: string | undefined, job: Job): Promise<Suite> {
  const task = await attempt.task();
  const plan = await benchmarkOf(task).quickPlan(task, job, name);
  const hidden = await hiddenFiles(attempt, task, name);
  const hiddenPaths = [...hidden].flatMap(([path, entry]) => (entry ? [path] : []));
  const facts = {
    ids: plan.listsFiles ? [] : [...plan.failToPass, ...plan.passToPass],
    commands: plan.commands,
    hiddenPaths,
    paths: [...new Set([...(await attempt.baseline.versions()).keys(), ...hiddenPaths])],
  };
  const { failToPass, passToPass, listsFiles } = plan;
  const tree = await testedTree({ attempt, plan, hidden }, new Map());
  const tests = await listTestsAside(job.signal, { failToPass, passToPass, listsFiles }, facts, tree);
  return { attempt, task, plan, hidden, tests, facts, runner: runnerFor(facts) };
}

export function requireRunner({ runner, task, facts }: Suite): Runner {
  if (runner) return runner;
  throw new BenchError('no-runner', `Benchside cannot run the tests of ${task.id} one by one.`, {
    details: [
      ...facts.commands.slice(0, 1).map(({ argv }) => `The task runs ${argv.slice(0, 3).join(' ')}.`),
      `Quick runs know ${RUNNERS.map(({ name }) => name).join(', ')}.`,
    ],
    remedy: "Score the attempt, or run the repository's own tests in the work container.",
  });
}

/** The files as a run has them, as far as the host knows: the baseline, these changes, and the hidden tests on top. */
export function testedTree(
  { attempt, plan, hidden }: Pick<Suite, 'attempt' | 'plan' | 'hidden'>,
  changes: Changes,
): Promise<SourceTree> {
  return overlaidTree(attempt, new Map([...changes, ...hidden, ...(plan.outsideFiles ?? [])]));
}

/** The text of the hidden files that define tests. */
export function hiddenSources({ plan, hidden, tests }: Suite): Map<string, string> {
  const paths = new Set(tests.map(({ location }) => location?.path));
  return new Map(
    [...hidden, ...(plan.outsideFiles ?? [])].flatMap(([path, entry]) =>
      entry && paths.has(path) ? [[path, entry.content.toString()] as const] : [],
    ),
  );
}

async function hiddenFiles(attempt: Attempt, task: Task, name: string | undefined): Promise<Changes> {
  const hidden = await hiddenTests(attempt, task, name);
  const patches = (await benchmarkOf(task).hiddenTests?.(task, name)) ?? [];
  const unplaced = patches.flatMap((patch) => touchedPaths(patch)).filter((path) => !hidden.has(path));
  if (unplaced.length === 0) return hidden;
  throw new BenchError(
    'test-patch-failed',
    'The hidden tests do not apply to the files that this attempt began with.',
    {
      details: unplaced.slice(0, 10),
      remedy: 'Check that the image is the one this task was made for, or score the attempt instead.',
    },
  );
}
