import * as vscode from 'vscode';
import type { Store } from '../attempt/store';
import { completeTask, hubSplits, loadDataset } from '../datasets/load';
import { selectTask } from '../datasets/select';
import type { Dataset, Task, TaskListing } from '../model/task';
import type { Feedback } from './feedback';
import { iconless } from './text';

const RECENT_KEY = 'recentSources';

interface Source {
  readonly source: string;
  readonly split?: string;
}

interface Choice extends vscode.QuickPickItem {
  choose(): Promise<Source | undefined>;
}

/** Asks for a source, then for one of its tasks. Each step gives undefined if the user backs out. */
export class TaskPicker {
  constructor(
    private readonly store: Store,
    private readonly feedback: Feedback,
    private readonly state: vscode.Memento,
  ) {}

  async pick(): Promise<Task | undefined> {
    const placeHolder = 'Where is the task?';
    const chosen = await (
      await vscode.window.showQuickPick(this.choices(), { title: 'Open Task', placeHolder })
    )?.choose();
    if (!chosen) return undefined;
    const dataset = await this.load(chosen);
    if (dataset.tasks.length > 0 && chosen.source !== 'sample') await this.remember(chosen);
    const listing = dataset.tasks.length > 1 ? await pickTask(dataset) : selectTask(dataset);
    if (!listing) return undefined;
    return this.feedback.run(`Reading ${listing.id}`, async (job) =>
      completeTask(await dataset.read(listing.id, job), { cacheFolder: this.store.cacheFolder }, job),
    );
  }

  async load({ source, split }: Source): Promise<Dataset> {
    const options = { split, cacheFolder: this.store.cacheFolder };
    const dataset = await this.feedback.run('Reading tasks', (job) => loadDataset(source, options, job));
    const { tasks, rejected } = dataset;
    if (tasks.length > 0 && rejected.length > 0) {
      void vscode.window
        .showWarningMessage(
          `${rejected.length} of ${rejected.length + tasks.length} tasks could not be read.`,
          'Show Why',
        )
        .then(
          (choice) =>
            choice && this.feedback.showLog(rejected.map(({ where, reason }) => `${where}: ${reason}`)),
        );
    }
    return dataset;
  }

  private choices(): Choice[] {
    const recent = this.recent().map((known) => ({
      label: `$(history) ${iconless(known.source)}`,
      description: known.split,
      choose: () => Promise.resolve(known),
    }));
    return [
      {
        label: '$(cloud) Hugging Face dataset…',
        description: 'such as FeatureBench',
        choose: () => this.askForHub(),
      },
      { label: '$(file) Dataset file…', description: 'Parquet, JSONL or JSON', choose: () => browse(false) },
      {
        label: '$(folder) Task folder…',
        description: 'one task, or a folder of them',
        choose: () => browse(true),
      },
      { label: '$(beaker) Sample task', choose: () => Promise.resolve({ source: 'sample' }) },
      ...recent,
    ];
  }

  private async askForHub(): Promise<Source | undefined> {
    const typed = await vscode.window.showInputBox({
      title: 'Hugging Face dataset',
      value: 'LiberCoders/FeatureBench',
      validateInput: (text) =>
        /^\s*[\w.-]+\/[\w.-]+\s*$/.test(text) ? undefined : 'Write it as owner/name.',
    });
    const source = typed?.trim();
    if (!source) return undefined;
    const options = { cacheFolder: this.store.cacheFolder };
    const splits = await this.feedback.run(`Looking up ${source}`, (job) => hubSplits(source, options, job));
    if (splits.length <= 1) return { source, split: splits[0] };
    const split = await vscode.window.showQuickPick(splits, { title: source, placeHolder: 'Which split?' });
    return split ? { source, split } : undefined;
  }

  private recent(): Source[] {
    return this.state.get<Source[]>(RECENT_KEY, []);
  }

  private async remember(chosen: Source): Promise<void> {
    const others = this.recent().filter(
      ({ source, split }) => source !== chosen.source || split !== chosen.split,
    );
    await this.state.update(RECENT_KEY, [chosen, ...others].slice(0, 8));
  }
}

async function browse(isFolder: boolean): Promise<Source | undefined> {
  const options = {
    canSelectFiles: !isFolder,
    canSelectFolders: isFolder,
    title: isFolder ? 'Task folder' : 'Dataset file',
  };
  const [uri] = (await vscode.window.showOpenDialog(options)) ?? [];
  return uri && { source: uri.fsPath };
}

async function pickTask({ tasks }: Dataset): Promise<TaskListing | undefined> {
  const items = tasks.map((task) => ({
    task,
    label: iconless(task.id),
    detail: iconless([task.benchmark, task.repo, task.image].filter(Boolean).join(' · ')),
  }));
  const options = {
    title: 'Open Task',
    placeHolder: `Filter ${tasks.length} tasks`,
    matchOnDetail: true,
    ignoreFocusOut: true,
  };
  return (await vscode.window.showQuickPick(items, options))?.task;
}
