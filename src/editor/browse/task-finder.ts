import { selectTask } from '../../datasets/select';
import { explain } from '../../model/errors';
import type { Prediction } from '../../model/prediction';
import type { Dataset, Task } from '../../model/task';
import type { Feedback } from '../feedback';
import type { Shelf } from './shelf';
import { isLocal, SAMPLE, type Source, sourceLabel } from './source';
import { ANOTHER_TASK, pickSource } from './source-picker';
import type { TaskPicker } from './task-picker';

const TITLE = 'Open Prediction';

/** Finds the task that a prediction names, and asks the user only when it must. */
export class TaskFinder {
  constructor(
    private readonly shelf: Shelf,
    private readonly picker: TaskPicker,
    private readonly feedback: Feedback,
  ) {}

  /** Undefined if the user backs out. */
  async find({ task: id, source }: Prediction): Promise<Task | undefined> {
    if (id === undefined) return this.picker.pickTask(TITLE, 'The patch names no task. Where is its task?');
    const dataset = await this.search(id, source);
    return dataset ? this.shelf.task(dataset, id) : this.ask(id);
  }

  private async search(id: string, named: string | undefined): Promise<Dataset | undefined> {
    const { sources } = this.shelf;
    // A run is someone else's file, and must not send us to the Hub.
    const own = named === undefined ? [] : [{ source: named }].filter(isLocal);
    let fallback: Dataset | undefined;
    for (const source of [...own, ...sources.filter(isLocal), ...sources.filter((each) => !isLocal(each))]) {
      try {
        const dataset = await this.shelf.current(source);
        if (!holds(dataset, id)) continue;
        if (!(await dataset.read(id, this.feedback.background)).unscorable) return dataset;
        fallback ??= dataset;
      } catch (error) {
        const { code, message } = explain(error);
        if (code === 'cancelled') throw error;
        this.feedback.warn({ code, message: `${sourceLabel(source)} was not searched. ${message}` });
      }
    }
    return fallback;
  }

  private async ask(id: string): Promise<Task | undefined> {
    let placeHolder = `Which dataset has ${id}?`;
    for (;;) {
      const chosen = await pickSource({ title: TITLE, placeHolder, taskId: id });
      if (!chosen) return undefined;
      // The id may be no more than a guess from a file's name.
      if (chosen === ANOTHER_TASK) return this.picker.pickTask(TITLE, 'Where is its task?');
      for (const source of await this.splitsOf(chosen)) {
        const dataset = await this.shelf.reload(source);
        // It throws, with the reasons.
        if (isBroken(dataset, id)) selectTask(dataset, id);
        if (!holds(dataset, id)) continue;
        if (source !== SAMPLE) await this.shelf.add(source);
        return this.shelf.task(dataset, id);
      }
      placeHolder = `${sourceLabel(chosen)} does not have ${id}. Which dataset does?`;
    }
  }

  /** Nobody should have to know the split. One for training is large, and holds no task that is scored. */
  private async splitsOf(chosen: Source): Promise<Source[]> {
    if (isLocal(chosen)) return [chosen];
    const splits = await this.shelf.splitsOf(chosen.source);
    return splits
      .filter((split) => split !== 'train' || splits.length === 1)
      .sort((a, b) => Number(b === 'test') - Number(a === 'test'))
      .map((split) => ({ ...chosen, split }));
  }
}

function holds({ tasks }: Dataset, id: string): boolean {
  return tasks.some((task) => task.id === id);
}

function isBroken({ tasks, rejected }: Dataset, id: string): boolean {
  return tasks.length === 0 || rejected.some((rejection) => rejection.id === id);
}
