import type { Attempt } from '../attempt/attempt';
import { benchmarkOf } from '../benchmarks/registry';
import { BenchError } from '../model/errors';
import { HINT_STEPS, type HintStep } from '../model/hint';
import type { Job } from '../model/job';
import type { Task } from '../model/task';
import { goldChanges } from '../review/attempt-gold';
import type { Engine } from '../sandbox/sandbox';
import { type Hint, hintOf } from './hint';

/** Undefined once the attempt has taken every step that it can. */
export async function nextStep(attempt: Attempt): Promise<HintStep | undefined> {
  const taken = await attempt.hintSteps();
  return HINT_STEPS.find((step) => !taken.includes(step) && !isWithheld(attempt, step));
}

/** Lets a front end refuse before it asks the user anything. */
export async function requireHints(task: Task): Promise<void> {
  const gold = await benchmarkOf(task).gold(task);
  if (gold.kind === 'none') throw noGold(gold.reason);
}

/**
 * Works these steps out from gold, and records them on the attempt. It does not count as a reveal.
 * `connect` is called only for a gold that is a script, the first time.
 */
export async function takeHint(
  attempt: Attempt,
  steps: readonly HintStep[],
  connect: () => Promise<Engine>,
  job: Job,
): Promise<Hint> {
  if (steps.some((step) => isWithheld(attempt, step))) {
    const message = `${attempt.id} was opened without the task's interfaces, and gold's signatures would show them.`;
    throw new BenchError('hint-withheld', message, {
      remedy: 'Take the hint of files, or open the task again with its interfaces.',
    });
  }
  // A script may print what it writes.
  const gold = await goldChanges(attempt, connect, { ...job, output: () => undefined });
  if (gold.kind === 'none') throw noGold(gold.reason);
  const hint = await hintOf(steps, await attempt.baseline.read([...gold.changes.keys()]), gold.changes, job);
  job.signal.throwIfAborted();
  for (const step of steps) await attempt.recordHint(step);
  return hint;
}

function isWithheld({ record }: Attempt, step: HintStep): boolean {
  return step === 'signatures' && record.variants?.includes('no-interface') === true;
}

function noGold(reason: string): BenchError {
  return new BenchError('no-gold', `Hints are taken from gold. ${reason}`, {
    remedy: 'Work from the statement, or run the hidden tests to see what they expect.',
  });
}
