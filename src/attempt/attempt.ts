import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readTask } from '../benchmarks/registry';
import { withVariants } from '../benchmarks/variants';
import { BenchError } from '../model/errors';
import { HINT_STEPS, type HintName, type HintStep, type Variant } from '../model/hint';
import type { Warning } from '../model/job';
import type { Prediction } from '../model/prediction';
import type { Overrides, Row, Task } from '../model/task';
import { Baseline } from './baseline';
import { readJson, writeJson } from './json-file';
import { withLock } from './lock';

/** Written once, and last: a folder without it is not an attempt. */
export interface AttemptRecord {
  readonly task: string;
  readonly benchmark: string;
  /** ISO 8601. */
  readonly createdAt: string;
  /** The task's row, or the name of the copy of its folder. */
  readonly origin: { readonly row: Row } | { readonly folderName: string };
  readonly variants?: readonly Variant[];
  /** The repository's path in the container. */
  readonly root: string;
  readonly mirrorName: string;
  readonly submitsBinaries: boolean;
  /** Those it was opened with. They hold for its later containers too, unless new ones are given. */
  readonly overrides?: Overrides;
  /** The one that it was opened from. */
  readonly prediction?: Pick<Prediction, 'where' | 'model' | 'attemptNumber'>;
  /** Those given while it was opened, for the window that first shows it. */
  readonly warnings: readonly Warning[];
}

export interface AttemptPaths {
  /** Holds the answer, so it is kept apart from the workspace. */
  readonly records: string;
  readonly record: string;
  readonly taskCopies: string;
  /** Holds the mirror and the editor's workspace file. */
  readonly workspace: string;
  readonly workspaceFile: string;
}

export function attemptPaths(home: string, id: string): AttemptPaths {
  const records = join(home, 'attempts', id);
  const workspace = join(home, 'workspaces', id);
  return {
    records,
    record: join(records, 'attempt.json'),
    taskCopies: join(records, 'task'),
    workspace,
    workspaceFile: join(workspace, `${id}.code-workspace`),
  };
}

/** One try at a task, as it stands on disk. */
export class Attempt {
  readonly paths: AttemptPaths;
  /** The mirror. */
  readonly folder: string;
  readonly baseline: Baseline;

  constructor(
    home: string,
    readonly id: string,
    readonly record: AttemptRecord,
  ) {
    this.paths = attemptPaths(home, id);
    this.folder = join(this.paths.workspace, record.mirrorName);
    this.baseline = new Baseline(this.file('baseline.git'));
  }

  /** A path among the attempt's records. */
  file(...names: string[]): string {
    return join(this.paths.records, ...names);
  }

  /** Read from the attempt's own copy, so the dataset may since have moved or changed. */
  async task(): Promise<Task> {
    const { origin, variants } = this.record;
    const task = await readTask(
      'row' in origin ? origin : { folder: join(this.paths.taskCopies, origin.folderName) },
    );
    if (task) return withVariants(task, variants);
    throw new BenchError('damaged-store', `The copy of the task in ${this.paths.records} cannot be read.`, {
      remedy: `Save your work with \`benchside diff ${this.id}\`, and open the task again with --patch.`,
    });
  }

  /** Runs `work` while nothing else changes the mirror or the work container. */
  exclusively<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return withLock(this.paths.record, work, signal).catch((error) => {
      if (existsSync(this.paths.record)) throw error;
      throw new BenchError('unknown-attempt', `The attempt ${this.id} has been deleted.`, {
        remedy: 'Open the task again.',
      });
    });
  }

  async isGoldRevealed(): Promise<boolean> {
    return (await readJson(this.file('revealed.json'))) !== undefined;
  }

  async areTestsShown(): Promise<boolean> {
    if (this.record.variants?.includes('white-box')) return true;
    return (await readJson(this.file('tests-shown.json'))) !== undefined;
  }

  /** The hidden tests have been listed or run outside a score. */
  async recordTestsShown(): Promise<void> {
    if (!(await this.areTestsShown()))
      await writeJson(this.file('tests-shown.json'), { at: new Date().toISOString() });
  }

  /** For good: not even a reset makes the solver forget. */
  async recordReveal(): Promise<void> {
    if (!(await this.isGoldRevealed()))
      await writeJson(this.file('revealed.json'), { at: new Date().toISOString() });
  }

  /** Those taken so far. */
  async hintSteps(): Promise<HintStep[]> {
    const records = await Promise.all(HINT_STEPS.map((step) => readJson(this.file(`hint-${step}.json`))));
    return HINT_STEPS.filter((_, index) => records[index] !== undefined);
  }

  /** What a score must name: its variants, and the steps taken so far. */
  async hints(): Promise<HintName[]> {
    return [...(this.record.variants ?? []), ...(await this.hintSteps())];
  }

  /** For good, as a reveal is. */
  async recordHint(step: HintStep): Promise<void> {
    if (!(await this.hintSteps()).includes(step))
      await writeJson(this.file(`hint-${step}.json`), { at: new Date().toISOString() });
  }
}
