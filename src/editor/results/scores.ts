import * as vscode from 'vscode';
import { coalesce } from '../../attempt/coalesce';
import type { Job } from '../../model/job';
import type { SourceLine } from '../../model/score';
import { scoreAttempt } from '../../scoring/attempt-score';
import { isCurrent, latestScore, type PastScore, scoreSources } from '../../scoring/history';
import { requireScorable, type ScoreOptions } from '../../scoring/score';
import { Disposer } from '../disposer';
import { Documents } from '../documents';
import type { Session } from '../session';
import { overrides, suite } from '../settings';

/** The score that this window shows: the latest, unless the user has picked an earlier one. */
export class Scores extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private readonly loaded = this.own(new vscode.EventEmitter<PastScore>());
  private readonly hidden = this.own(
    new Documents(vscode.Uri.parse('benchside-test:/'), {
      badge: 'RO',
      tooltip: 'Read-only: as it was where the tests ran',
    }),
  );
  private sources: ReadonlyMap<string, string> = new Map();
  private newest = 0;

  shown?: PastScore;
  isScoring = false;
  /** Whether the files differ from those that `shown` scored. */
  isStale = false;
  readonly onDidChange = this.changed.event;
  /** A score that did not come from `score` is now shown. */
  readonly onDidLoad = this.loaded.event;

  constructor(private readonly session: Session) {
    super();
    // The command line scores the same attempt.
    const pattern = new vscode.RelativePattern(session.attempt.paths.records, 'scores/**');
    const watcher = this.own(vscode.workspace.createFileSystemWatcher(pattern));
    const reload = (): void => void this.loadLatest().catch((error) => session.feedback.fail(error));
    this.own(
      watcher.onDidCreate(reload),
      session.onDidEdit(() => this.checkStaleness()),
    );
    reload();
  }

  /** Whether the files as they stand are known to resolve the task. */
  get isResolved(): boolean {
    return this.shown?.score.resolved === true && !this.isStale;
  }

  /** As the settings stand. */
  options(): ScoreOptions {
    return {
      suite: this.session.task.benchmark === 'lolbench' ? suite() : undefined,
      overrides: overrides(),
    };
  }

  async score(job: Job): Promise<PastScore> {
    requireScorable(this.session.task);
    this.setScoring(true);
    try {
      await this.session.save();
      const { engine, work } = await this.session.connection.connect(job.signal);
      const past = await scoreAttempt(engine, work, this.options(), job);
      await this.session.capture();
      await this.adopt(past);
      return past;
    } finally {
      this.setScoring(false);
    }
  }

  async show(past: PastScore): Promise<void> {
    await this.adopt(past);
    this.loaded.fire(past);
  }

  /** Lets `locate` find the files of a quick run too, until another score is shown. */
  addSources(sources: ReadonlyMap<string, string>): void {
    this.sources = new Map([...this.sources, ...sources]);
    this.hidden.set(this.sources);
  }

  /** In the workspace when the attempt has the file, and else in a read-only copy from the scoring container. */
  locate({ path, line }: SourceLine): vscode.Location | undefined {
    const position = new vscode.Position(Math.max(0, line - 1), 0);
    if (this.hidden.has(path)) return new vscode.Location(this.hidden.uriOf(path), position);
    const uri = this.session.uriOf(path);
    return this.session.pathOf(uri) === path ? new vscode.Location(uri, position) : undefined;
  }

  readonly loadLatest = coalesce(async () => {
    const latest = await latestScore(this.session.attempt);
    if (latest && latest.number > this.newest && !this.isScoring) await this.show(latest);
  }, 100);

  private async adopt(past: PastScore): Promise<void> {
    this.newest = Math.max(this.newest, past.number);
    this.sources = await scoreSources(this.session.attempt, past.number);
    this.hidden.set(this.sources);
    this.shown = past;
    this.isStale = this.differs();
    this.changed.fire();
  }

  private checkStaleness(): void {
    if (this.differs() === this.isStale) return;
    this.isStale = !this.isStale;
    this.changed.fire();
  }

  private differs(): boolean {
    const { submission } = this.session;
    if (!this.shown || !submission) return false;
    return this.session.unsaved().size > 0 || !isCurrent(this.shown.score, submission.patch);
  }

  private setScoring(isScoring: boolean): void {
    this.isScoring = isScoring;
    this.changed.fire();
  }
}
