import { benchmarkOf } from '../benchmarks/registry';
import { messageOf } from '../model/errors';
import type { Job } from '../model/job';
import type { Task } from '../model/task';
import type { HubOptions } from './hub/access';
import { hubRows } from './hub/dataset';

/** The task with what its row lacks taken from the Hub, or as it is, with a warning, if that fails. */
export async function completeTask(task: Task, options: HubOptions, job: Job): Promise<Task> {
  const benchmark = benchmarkOf(task);
  try {
    for (const { dataset, split } of benchmark.completions?.(task) ?? []) {
      for await (const entry of hubRows(dataset, split, options, job)) {
        if ('origin' in entry && 'row' in entry.origin && entry.origin.row.instance_id === task.id)
          return benchmark.complete?.(task, entry.origin.row) ?? task;
      }
    }
  } catch (error) {
    job.signal.throwIfAborted();
    job.warn({ code: 'not-completed', message: messageOf(error) });
  }
  return task;
}
