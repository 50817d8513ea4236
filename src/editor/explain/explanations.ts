import * as vscode from 'vscode';
import { coalesce } from '../../attempt/coalesce';
import type { Explained, Explanation } from '../../explain/explanation';
import { EXPLANATION_FILE, explains, lastExplanation } from '../../explain/stored';
import { Disposer } from '../disposer';
import type { Session } from '../session';

/** The attempt's last explanation, whether this window or the command line made it. */
export class Explanations extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());

  last?: Explained;
  /** Whether the files differ from those that `last` explains. */
  isStale = false;
  isExplaining = false;
  readonly onDidChange = this.changed.event;

  constructor(readonly session: Session) {
    super();
    const pattern = new vscode.RelativePattern(session.attempt.paths.records, EXPLANATION_FILE);
    const watcher = this.own(vscode.workspace.createFileSystemWatcher(pattern));
    const reload = (): void => void this.load().catch((error) => session.feedback.fail(error));
    this.own(
      watcher.onDidCreate(reload),
      watcher.onDidChange(reload),
      session.onDidEdit(() => this.checkStaleness()),
    );
    reload();
  }

  /** The explanation of the files as they stand. */
  get current(): Explanation | undefined {
    return this.isStale ? undefined : this.last?.explanation;
  }

  readonly load = coalesce(async () => {
    const last = await lastExplanation(this.session.attempt);
    if (last?.explanation.startedAt === this.last?.explanation.startedAt) return;
    this.last = last;
    this.isStale = this.differs();
    this.changed.fire();
  }, 50);

  setExplaining(isExplaining: boolean): void {
    this.isExplaining = isExplaining;
    this.changed.fire();
  }

  private checkStaleness(): void {
    if (this.differs() === this.isStale) return;
    this.isStale = !this.isStale;
    this.changed.fire();
  }

  private differs(): boolean {
    const { submission } = this.session;
    if (!this.last) return false;
    return (
      !submission || this.session.unsaved().size > 0 || !explains(this.last.explanation, submission.patch)
    );
  }
}
