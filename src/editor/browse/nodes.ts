import type { BenchError } from '../../model/errors';
import type { Dataset, Rejection, TaskListing } from '../../model/task';
import type { Source } from './source';
import type { Standing } from './standings';
import { standingLabel } from './wording';

/** The editor is sent every child of an open row at once, and slows down beyond this. */
const MOST_CHILDREN = 1000;
const MOST_EXPANDED = 200;

/** A row of the Tasks view. */
export type Node = { readonly source: Source } & (
  | { readonly kind: 'dataset' }
  | {
      readonly kind: 'repository';
      readonly name: string;
      readonly tasks: readonly TaskListing[];
      readonly isExpanded: boolean;
    }
  | { readonly kind: 'task'; readonly task: TaskListing }
  | { readonly kind: 'rejected'; readonly rejected: readonly Rejection[]; readonly count: number }
  | { readonly kind: 'failure'; readonly error: BenchError }
  | { readonly kind: 'more'; readonly count: number }
);

export type NodeOf<Kind extends Node['kind']> = Extract<Node, { kind: Kind }>;

/** Every word must be in the task's id, repository or benchmark, or begin a word of its standing. */
export function matching(
  { tasks }: Dataset,
  filter: string,
  standingOf: (task: TaskListing) => Standing,
): readonly TaskListing[] {
  const words = filter.toLowerCase().match(/\S+/g);
  if (!words) return tasks;
  return tasks.filter((task) => {
    const names = `${task.id} ${task.repo} ${task.benchmark}`.toLowerCase();
    const standing = ` ${standingLabel(standingOf(task))}`.toLowerCase();
    return words.every((word) => names.includes(word) || standing.includes(` ${word}`));
  });
}

/** Repositories by name, each with its tasks in the dataset's order. Those of no repository come last. */
export function byRepository(tasks: readonly TaskListing[]): [string, TaskListing[]][] {
  const groups = new Map<string, TaskListing[]>();
  for (const task of tasks) {
    const group = groups.get(task.repo) ?? [];
    groups.set(task.repo, group);
    group.push(task);
  }
  return [...groups].sort(([a], [b]) => Number(!a) - Number(!b) || a.localeCompare(b));
}

export function repositoryNodes(source: Source, tasks: readonly TaskListing[], isFiltered: boolean): Node[] {
  const groups = byRepository(tasks);
  const isExpanded = groups.length === 1 || (isFiltered && tasks.length <= MOST_EXPANDED);
  return groups.flatMap(([name, tasks]): Node[] =>
    name ? [{ kind: 'repository', source, name, tasks, isExpanded }] : taskNodes(source, tasks),
  );
}

export function taskNodes(source: Source, tasks: readonly TaskListing[]): Node[] {
  return tasks.map((task) => ({ kind: 'task', source, task }));
}

export function capped(source: Source, nodes: Node[]): Node[] {
  const count = nodes.length - MOST_CHILDREN;
  return count > 0 ? [...nodes.slice(0, MOST_CHILDREN), { kind: 'more', source, count }] : nodes;
}
