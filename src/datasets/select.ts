import { diffChars } from 'diff';
import { BenchError } from '../model/errors';
import type { Dataset, Rejection, TaskListing } from '../model/task';

const SHOWN = 5;

/** `id` may be left out when the dataset holds one task. */
export function selectTask({ tasks, rejected, rejectedCount }: Dataset, id?: string): TaskListing {
  const found = id === undefined && tasks.length === 1 ? tasks[0] : tasks.find((task) => task.id === id);
  if (found) return found;
  const broken = rejected.filter(
    (rejection) => tasks.length === 0 || (id !== undefined && rejection.id === id),
  );
  if (broken.length > 0) {
    const message = tasks.length === 0 ? 'No task could be read.' : `The task ${id} could not be read.`;
    throw new BenchError('malformed-task', message, {
      details: shortList(broken.map(describeRejection), tasks.length === 0 ? rejectedCount : broken.length),
      remedy: 'Correct the task, or get a fresh copy of the dataset.',
    });
  }
  const ids = tasks.map((task) => task.id);
  if (id === undefined) {
    throw new BenchError('task-required', `This source holds ${tasks.length} tasks.`, {
      details: shortList(ids),
      remedy: 'Choose one with --task ID; `benchside tasks SOURCE` lists them.',
    });
  }
  throw unknownTask(id, ids);
}

export function unknownTask(id: string, ids: readonly string[]): BenchError {
  const near = nearIds(id, ids);
  return new BenchError('unknown-task', `This source has no task ${id}.`, {
    details: shortList(near.map((candidate) => `Did you mean ${candidate}?`)),
    remedy: 'List its tasks with `benchside tasks SOURCE`.',
  });
}

/** Ids that contain the text, or else those a few typing mistakes away, nearest first. */
export function nearIds(wanted: string, ids: readonly string[]): string[] {
  const containing = ids.filter((id) => id.toLowerCase().includes(wanted.toLowerCase()));
  if (containing.length > 0) return containing;
  return ids
    .flatMap((id) => {
      const changes = diffChars(wanted, id, { ignoreCase: true, maxEditLength: 4, oneChangePerToken: true });
      return changes ? [{ id, edits: changes.filter(({ added, removed }) => added || removed).length }] : [];
    })
    .sort((a, b) => a.edits - b.edits)
    .map(({ id }) => id);
}

/** `total` is for lines that are themselves only the first of more. */
export function shortList(lines: readonly string[], total = lines.length): readonly string[] {
  return total > SHOWN ? [...lines.slice(0, SHOWN), `and ${total - SHOWN} more`] : lines;
}

export function describeRejection({ where, reason }: Rejection): string {
  return `${where}: ${reason}`;
}
