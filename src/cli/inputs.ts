import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Command, InvalidArgumentError } from 'commander';
import type { Attempt } from '../attempt/attempt';
import { restoreWorkspace } from '../attempt/restore';
import type { Store } from '../attempt/store';
import { WorkContainer } from '../attempt/work-container';
import { findTask } from '../datasets/load';
import { BenchError, explain, messageOf } from '../model/errors';
import type { Job } from '../model/job';
import type { Overrides, Task } from '../model/task';

export const SOURCE_HELP = 'a dataset file, a task folder, a folder of tasks, a Hub dataset, or "sample"';
export const ATTEMPT_HELP = "an attempt's id or folder";

export interface SourceFlags {
  readonly split?: string;
  readonly task?: string;
}

export interface OverrideFlags extends Omit<Overrides, 'memoryMb'> {
  readonly memory?: number;
}

export function withTaskFlags(command: Command): Command {
  return command
    .option('--task <id>', 'the task, when the source holds several')
    .option('--split <name>', 'the split of a Hub dataset')
    .option('--cpus <count>', "in place of the task's limit", amount(0.01))
    .option('--memory <mb>', "in place of the task's limit", amount(6))
    .option('--gpus <count>', "in place of the task's number", amount(0));
}

function amount(least: number): (text: string) => number {
  return (text) => {
    if (text.trim() !== '' && Number.isFinite(Number(text)) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`It must be a number of at least ${least}.`);
  };
}

export function overridesOf({ cpus, memory, gpus, user, network }: OverrideFlags): Overrides {
  const given = Object.entries({ cpus, memoryMb: memory, gpus, user, network });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

export function chooseTask(store: Store, source: string, flags: SourceFlags, job: Job): Promise<Task> {
  return findTask(source, flags.task, { split: flags.split, cacheFolder: store.cacheFolder }, job);
}

/** `-` is standard input. */
export async function readPatch(file: string): Promise<Buffer> {
  try {
    return await (file === '-' ? buffer(process.stdin) : readFile(file));
  } catch (cause) {
    throw new BenchError('unreadable-patch', `Could not read the patch ${file}.`, {
      details: [messageOf(cause)],
      remedy: 'Check the path, or give - to read standard input.',
    });
  }
}

export function usageError(message: string): BenchError {
  return new BenchError('usage', message, { remedy: 'Add --help to see what the command takes.' });
}

/** For commands that only read the mirror, and so work with no engine too. */
export async function syncIfPossible(store: Store, attempt: Attempt, job: Job): Promise<void> {
  await attempt.exclusively(() => restoreWorkspace(attempt), job.signal);
  try {
    await (await WorkContainer.find(await store.connect(), attempt))?.sync(job);
  } catch (error) {
    job.signal.throwIfAborted();
    job.warn({
      code: 'not-synced',
      message: `${explain(error).message} The workspace folder is used as it is.`,
    });
  }
}
