import type { Runner, TaskTests } from './runner';

/** The first that serves a task runs it, so a project's own runner comes before the framework that it wraps. */
export const RUNNERS: readonly Runner[] = [];

export function runnerFor(task: TaskTests): Runner | undefined {
  return RUNNERS.find((runner) => runner.serves(task));
}
