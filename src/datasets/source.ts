import { basename } from 'node:path';
import { readTask } from '../benchmarks/registry';
import { BenchError, messageOf } from '../model/errors';
import type { Job } from '../model/job';
import type { Rejection, Task, TaskOrigin } from '../model/task';

const SHOWN_COLUMNS = 30;

/** A task that a source holds. It may be only an outline, good for a listing. */
interface Found<Address = unknown> {
  readonly where: string;
  readonly task: Task;
  /** Plain JSON, by which the source finds the task again. */
  readonly address: Address;
}

export type Entry<Address = unknown> = Found<Address> | Rejection;

/** Files, folders or a Hub repository, gone through without holding their tasks. */
export interface Source<Address = unknown> {
  /** `wanted` is a hint: a source for which each entry is costly tries the likeliest first. */
  entries(job: Job, wanted?: string): AsyncIterable<Entry<Address>>;
  /** The task in full. `found` saves reading it twice, where the entry had all of it. */
  read(address: Address, job: Job, found?: Task): Promise<Task>;
}

export async function entryOf<Address>(
  origin: TaskOrigin,
  where: string,
  address: Address,
): Promise<Entry<Address>> {
  const task = await readTask(origin).then((read) => read ?? unrecognised(origin), messageOf);
  return typeof task === 'string'
    ? { where, reason: task, id: presumedId(origin) }
    : { where, task, address };
}

/** For a task that is read a second time, and so was sound before. */
export function taskOf(entry: Entry): Task {
  if ('task' in entry) return entry.task;
  throw new BenchError('malformed-task', `The task at ${entry.where} could not be read.`, {
    details: [entry.reason],
    remedy: 'Correct the task, or get a fresh copy of the dataset.',
  });
}

export function changedSince(name: string): BenchError {
  return new BenchError('source-changed', `${name} has changed since its tasks were listed.`, {
    remedy: 'List them again.',
  });
}

function unrecognised(origin: TaskOrigin): string {
  if ('folder' in origin) return 'No supported benchmark has tasks laid out like this folder.';
  const columns = Object.keys(origin.row);
  if (columns.length > SHOWN_COLUMNS) columns.splice(SHOWN_COLUMNS, Infinity, '…');
  return `No supported benchmark has rows like this one (columns: ${columns.join(', ') || 'none'}).`;
}

function presumedId(origin: TaskOrigin): string | undefined {
  if ('folder' in origin) return basename(origin.folder);
  return typeof origin.row.instance_id === 'string' ? origin.row.instance_id : undefined;
}
