import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { readTask } from '../benchmarks/registry';
import { messageOf } from '../model/errors';
import { type Dataset, imageLabel, type Rejection, type Task, type TaskOrigin } from '../model/task';

/** A row or folder that may be a task, or the reason why it cannot be. */
export type Entry = { readonly where: string } & (
  { readonly origin: TaskOrigin } | { readonly reason: string }
);

/** Of two tasks with one id, the first is kept. */
export async function collectTasks(entries: AsyncIterable<Entry>, signal: AbortSignal): Promise<Dataset> {
  const found = new Map<string, { task: Task; where: string }>();
  const rejected: Rejection[] = [];
  for await (const entry of entries) {
    await setImmediate();
    signal.throwIfAborted();
    const { where } = entry;
    if ('reason' in entry) {
      rejected.push(entry);
      continue;
    }
    const task = await readTask(entry.origin).then((read) => read ?? unrecognised(entry.origin), messageOf);
    if (typeof task === 'string') {
      rejected.push({ where, reason: task, id: presumedId(entry.origin) });
      continue;
    }
    const first = found.get(task.id);
    if (first)
      rejected.push({ where, reason: `The id ${task.id} is already used by ${first.where}.`, id: task.id });
    else found.set(task.id, { task, where });
  }
  const tasks = [...found.values()].map(({ task: { id, benchmark, repo, environment } }) => ({
    id,
    benchmark,
    repo,
    image: imageLabel(environment),
  }));
  return { tasks, rejected, read: (id) => Promise.resolve(found.get(id)!.task) };
}

function unrecognised(origin: TaskOrigin): string {
  if ('folder' in origin) return 'No supported benchmark has tasks laid out like this folder.';
  return `No supported benchmark has rows like this one (columns: ${Object.keys(origin.row).join(', ') || 'none'}).`;
}

function presumedId(origin: TaskOrigin): string | undefined {
  if ('folder' in origin) return basename(origin.folder);
  return typeof origin.row.instance_id === 'string' ? origin.row.instance_id : undefined;
}
