import type { HubSplit } from '../benchmarks/benchmark';
import { benchmarkOf } from '../benchmarks/registry';
import { codeOf, messageOf } from '../model/errors';
import type { Job } from '../model/job';
import type { Row, Task } from '../model/task';
import type { HubOptions } from './hub/access';
import { cachedFiles, currentFiles } from './hub/dataset';
import { UNAVAILABLE } from './hub/failures';
import { findRow } from './rows';

/** The task is of use without the Hub, so the wait for it is short. */
const PATIENCE_MS = 5000;

/** The task with what its row lacks taken from the Hub, or as it is, with a warning that says why. */
export async function completeTask(task: Task, options: HubOptions, job: Job): Promise<Task> {
  const benchmark = benchmarkOf(task);
  const splits = benchmark.completions?.(task) ?? [];
  if (splits.length === 0 || !benchmark.complete) return task;
  try {
    const row =
      (await cachedRow(task.id, splits, options, job)) ??
      (await currentRow(task.id, splits, { patienceMs: PATIENCE_MS, ...options }, job));
    return benchmark.complete(task, row);
  } catch (error) {
    job.signal.throwIfAborted();
    job.warn({
      code: 'not-completed',
      message: `The Hub's row for ${task.id} was not used. ${messageOf(error)}`,
    });
    return task;
  }
}

async function cachedRow(
  id: string,
  splits: readonly HubSplit[],
  options: HubOptions,
  job: Job,
): Promise<Row | undefined> {
  for (const { dataset, split } of splits) {
    const row = await findRow(await cachedFiles(dataset, split, options), id, job.signal);
    if (row) return row;
  }
  return undefined;
}

async function currentRow(
  id: string,
  splits: readonly HubSplit[],
  options: HubOptions,
  job: Job,
): Promise<Row> {
  const misses: string[] = [];
  for (const { dataset, split } of splits) {
    try {
      const row = await findRow(await currentFiles(dataset, split, options, job), id, job.signal);
      if (row) return row;
      misses.push(`${dataset} (${split}) has no such row.`);
    } catch (error) {
      job.signal.throwIfAborted();
      misses.push(messageOf(error));
      // The other splits would only fail as slowly.
      if (codeOf(error) === UNAVAILABLE) break;
    }
  }
  throw new Error([...new Set(misses)].join(' '));
}
