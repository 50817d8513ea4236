import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Store } from '../../attempt/store';
import { completeTask, hubSplits, loadDataset } from '../../datasets/load';
import type { Dataset, Task } from '../../model/task';
import { Disposer } from '../disposer';
import type { Feedback } from '../feedback';
import { isLocal, type Source, sourceKey, sourceLabel } from './source';

const SOURCES_KEY = 'recentSources';

interface Reading {
  readonly result: Promise<Dataset>;
  readonly modifiedMs: Promise<number | undefined>;
  dataset?: Dataset;
}

/** The datasets that the user has added. Each is read when it is first needed. */
export class Shelf extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChange = this.changed.event;
  private readonly readings = new Map<string, Reading>();
  private readonly options: { cacheFolder: string };

  constructor(
    store: Store,
    private readonly state: vscode.Memento,
    private readonly feedback: Feedback,
  ) {
    super();
    this.options = { cacheFolder: store.cacheFolder };
  }

  /** Newest first. */
  get sources(): readonly Source[] {
    return this.state.get<Source[]>(SOURCES_KEY, []);
  }

  /** Those read so far, added or not. */
  get datasets(): Dataset[] {
    return [...this.readings.values()].flatMap(({ dataset }) => dataset ?? []);
  }

  async add(source: Source): Promise<void> {
    if (!this.sources.some((known) => sourceKey(known) === sourceKey(source)))
      await this.save([source, ...this.sources]);
  }

  async remove(source: Source): Promise<void> {
    this.readings.delete(sourceKey(source));
    await this.save(this.sources.filter((known) => sourceKey(known) !== sourceKey(source)));
  }

  loaded(source: Source): Dataset | undefined {
    return this.readings.get(sourceKey(source))?.dataset;
  }

  /** A failure is kept too, or each redraw of the view would try again. */
  load(source: Source): Promise<Dataset> {
    return this.readings.get(sourceKey(source))?.result ?? this.reload(source);
  }

  /** For reading a task, which a listing of an earlier version of the file cannot do. */
  async current(source: Source): Promise<Dataset> {
    const reading = this.readings.get(sourceKey(source));
    const isCurrent = reading?.dataset && (await reading.modifiedMs) === (await modifiedMs(source));
    return isCurrent ? reading.result : this.reload(source);
  }

  async reload(source: Source): Promise<Dataset> {
    const reading: Reading = {
      modifiedMs: modifiedMs(source),
      result: this.feedback.run(`Reading ${sourceLabel(source)}`, (job) =>
        loadDataset(source.source, { ...this.options, split: source.split }, job),
      ),
    };
    this.readings.set(sourceKey(source), reading);
    try {
      return (reading.dataset = await reading.result);
    } finally {
      this.changed.fire();
    }
  }

  splitsOf(name: string): Promise<string[]> {
    return this.feedback.run(`Looking up ${name}`, (job) => hubSplits(name, this.options, job));
  }

  /** Ready to open. */
  task(dataset: Dataset, id: string): Promise<Task> {
    return this.feedback.run(`Reading ${id}`, async (job) =>
      completeTask(await dataset.read(id, job), this.options, job),
    );
  }

  private async save(sources: readonly Source[]): Promise<void> {
    await this.state.update(SOURCES_KEY, sources);
    this.changed.fire();
  }
}

async function modifiedMs(source: Source): Promise<number | undefined> {
  return isLocal(source) ? (await stat(source.source).catch(() => undefined))?.mtimeMs : undefined;
}
