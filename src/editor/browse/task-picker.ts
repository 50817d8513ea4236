import * as vscode from 'vscode';
import { selectTask } from '../../datasets/select';
import { verdictLabel } from '../../model/score';
import type { Dataset, Task, TaskListing } from '../../model/task';
import { counted } from '../../model/text';
import type { Feedback } from '../feedback';
import { iconless } from '../text';
import { warnOfRejected } from './rejections';
import type { Shelf } from './shelf';
import { isLocal, SAMPLE, type Source } from './source';
import { pickSource, type SourceQuestion } from './source-picker';
import type { Standings } from './standings';
import { PRESENCE_LABELS } from './wording';

/** Asks for a dataset, and for one of its tasks. Each step gives undefined if the user backs out. */
export class TaskPicker {
  constructor(
    private readonly shelf: Shelf,
    private readonly standings: Standings,
    private readonly feedback: Feedback,
  ) {}

  async pickTask(title: string, placeHolder: string): Promise<Task | undefined> {
    const source = await this.pickDataset({ title, placeHolder, known: this.shelf.sources });
    if (!source) return undefined;
    const dataset = await this.shelf.load(source);
    if (source !== SAMPLE) await this.shelf.add(source);
    warnOfRejected(dataset, 'task', this.feedback);
    const listing = dataset.tasks.length > 1 ? await this.pickListing(title, dataset) : selectTask(dataset);
    return listing && this.shelf.task(dataset, listing.id);
  }

  /** The dataset is read afresh, and holds at least one task. */
  async pickDataset(question: SourceQuestion): Promise<Source | undefined> {
    const chosen = await pickSource(question);
    const source = chosen && (await this.withSplit(chosen));
    if (!source) return undefined;
    const dataset = await this.shelf.reload(source);
    // It throws, with the reasons.
    if (dataset.tasks.length === 0) selectTask(dataset);
    return source;
  }

  private async withSplit(chosen: Source): Promise<Source | undefined> {
    if (isLocal(chosen) || chosen.split !== undefined) return chosen;
    const { source } = chosen;
    const splits = await this.shelf.splitsOf(source);
    if (splits.length <= 1) return { source, split: splits[0] };
    const split = await vscode.window.showQuickPick(splits, { title: source, placeHolder: 'Which split?' });
    return split ? { source, split } : undefined;
  }

  private async pickListing(title: string, { tasks }: Dataset): Promise<TaskListing | undefined> {
    await this.standings.settle();
    const items = tasks.map((task) => {
      const { best, presence } = this.standings.of(task);
      const facts = [best && verdictLabel(best), task.repo, PRESENCE_LABELS[presence]];
      return { task, label: iconless(task.id), description: iconless(facts.filter(Boolean).join(' · ')) };
    });
    const placeHolder = `Filter ${counted(tasks.length, 'task')}`;
    const options = { title, placeHolder, matchOnDescription: true, ignoreFocusOut: true };
    return (await vscode.window.showQuickPick(items, options))?.task;
  }
}
