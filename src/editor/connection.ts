import * as vscode from 'vscode';
import type { Attempt } from '../attempt/attempt';
import { resetAttempt } from '../attempt/lifecycle';
import type { Store } from '../attempt/store';
import { SyncLoop } from '../attempt/sync-loop';
import { type Conflict, WorkContainer } from '../attempt/work-container';
import { type BenchError, explain } from '../model/errors';
import type { Job } from '../model/job';
import type { Engine } from '../sandbox/sandbox';
import { Disposer } from './disposer';
import type { Feedback } from './feedback';
import { engineEndpoint, overrides } from './settings';
import { unlinked } from './text';

export interface Link {
  readonly engine: Engine;
  readonly work: WorkContainer;
}

/** Keeps this window's attempt in step with its work container, and finds the container again when it is lost. */
export class Connection extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly pulled = this.own(new vscode.EventEmitter<void>());
  private readonly synced = this.own(new vscode.EventEmitter<WorkContainer>());
  private link?: Promise<Link>;
  private loop?: SyncLoop;
  private starting?: vscode.CancellationTokenSource;

  /** Why the last sync failed, if it did. */
  problem?: BenchError;
  readonly onDidChange = this.changed.event;
  readonly onDidPull = this.pulled.event;
  readonly onDidSync = this.synced.event;

  constructor(
    private readonly store: Store,
    private readonly attempt: Attempt,
    private readonly feedback: Feedback,
  ) {
    super();
  }

  /** The container, synced. It is restarted or made anew if need be, which `signal` cancels. */
  async connect(signal?: AbortSignal): Promise<Link> {
    signal?.addEventListener('abort', () => this.starting?.cancel());
    this.loop ??= new SyncLoop(
      () => this.poll(),
      (paths) => this.send(paths),
    );
    for (let canRetry = this.link !== undefined; ; canRetry = false) {
      try {
        const link = await (this.link ??= this.open());
        await this.sync(link);
        return link;
      } catch (error) {
        this.lose(error);
        if (!canRetry || this.problem?.code === 'cancelled') throw error;
      }
    }
  }

  /** Syncs soon. A failure shows as `problem`. */
  async syncInBackground(): Promise<void> {
    await this.loop?.now();
  }

  /** Sends a file that was just written, sooner than a sync would. A failure shows as `problem`. */
  async push(path: string): Promise<void> {
    await this.loop?.push(path);
  }

  /** Something in the container may be changing files. */
  noteActivity(): void {
    this.loop?.noteActivity();
  }

  /** Returns the file that holds the discarded changes. */
  async reset(job: Job): Promise<string | undefined> {
    await this.disconnect();
    try {
      return await resetAttempt(await this.store.connect(engineEndpoint()), this.attempt, job);
    } finally {
      await this.connect();
    }
  }

  async disconnect(): Promise<void> {
    const { loop } = this;
    this.starting?.cancel();
    this.loop = undefined;
    await loop?.stop();
    this.link = undefined;
  }

  override dispose(): void {
    void this.disconnect();
    super.dispose();
  }

  private async open(): Promise<Link> {
    const { token } = (this.starting = new vscode.CancellationTokenSource());
    const engine = await this.store.connect(engineEndpoint());
    const found = await WorkContainer.find(engine, this.attempt);
    const open = (job: Job): Promise<WorkContainer> =>
      WorkContainer.open(engine, this.attempt, overrides(), job);
    return {
      engine,
      work: await this.feedback.run('Starting the work container', open, {
        discreet: !!found,
        tokens: [token],
      }),
    };
  }

  /** Picks up a container that has come back, but makes none: only the user's next action does that. */
  private async poll(): Promise<boolean> {
    try {
      if (!this.link) {
        const engine = await this.store.connect(engineEndpoint());
        const work = await WorkContainer.find(engine, this.attempt);
        if (!work) return false;
        this.link ??= Promise.resolve({ engine, work });
      }
      return await this.sync(await this.link);
    } catch (error) {
      this.lose(error);
      return false;
    }
  }

  /** Should this fail, the sync that follows finds out why. */
  private async send(paths: readonly string[]): Promise<boolean> {
    return (await this.link)?.work.push(paths, this.feedback.background) ?? false;
  }

  private async sync({ work }: Link): Promise<boolean> {
    const { pulled, pushed, conflicts } = await work.sync(this.feedback.background);
    for (const conflict of conflicts) void this.showConflict(conflict);
    if (pulled.length > 0) this.pulled.fire();
    this.setProblem(undefined);
    this.synced.fire(work);
    return pulled.length + pushed.length > 0;
  }

  private lose(error: unknown): void {
    this.link = undefined;
    this.setProblem(explain(error));
  }

  private setProblem(problem: BenchError | undefined): void {
    if (problem?.message === this.problem?.message) return;
    this.problem = problem;
    this.changed.fire();
  }

  private async showConflict({ path, keptAt }: Conflict): Promise<void> {
    const message = `${path} changed both here and in the container. Yours is in place, and the container's is kept.`;
    if (!(await vscode.window.showWarningMessage(unlinked(message), 'Compare'))) return;
    const ours = vscode.Uri.joinPath(vscode.Uri.file(this.attempt.folder), path);
    await vscode.commands.executeCommand(
      'vscode.diff',
      vscode.Uri.file(keptAt),
      ours,
      `${path} (container ↔ yours)`,
    );
  }
}
