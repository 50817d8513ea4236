import { unwatchFile, watchFile } from 'node:fs';
import * as vscode from 'vscode';
import { ActivityLog, type Activity as KnownActivity } from '../../attempt/activity';
import { ACTIVITY_FOLDER } from '../../attempt/activity-import';
import { coalesce } from '../../attempt/coalesce';
import type { Step } from '../../model/activity';
import { messageOf } from '../../model/errors';
import { Trace } from '../../review/trace/trace';
import { Disposer } from '../disposer';
import type { Session } from '../session';

const POLL_MS = 500;

/** The attempt's steps, whether this window or the command line added them. */
export class Activity extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());

  readonly log: ActivityLog;
  /** It has followed `steps`. */
  readonly trace: Trace;
  /** Undefined where nothing is known. */
  known?: KnownActivity;
  /** Why the stored steps cannot be read, if they cannot. */
  problem?: string;
  readonly onDidChange = this.changed.event;

  constructor(readonly session: Session) {
    super();
    const { store, attempt, feedback } = session;
    this.log = new ActivityLog(store, attempt);
    this.trace = Trace.of(attempt);
    const reload = (): void => void this.refresh().catch((error) => feedback.fail(error));
    // These come and go, and the editor's watcher can miss that. An import changes the folder itself.
    for (const path of [attempt.file(ACTIVITY_FOLDER), attempt.file(ACTIVITY_FOLDER, 'events.jsonl')]) {
      watchFile(path, { interval: POLL_MS, persistent: false }, reload);
      this.own(new vscode.Disposable(() => unwatchFile(path, reload)));
    }
    reload();
  }

  get steps(): readonly Step[] {
    return this.known?.steps ?? [];
  }

  /** Brings the steps up to date with the store. A problem that lasts rejects only the first time. */
  readonly refresh = coalesce(async () => {
    try {
      const known = await this.log.read(this.session.feedback.background);
      if (known?.steps === this.known?.steps && this.problem === undefined) return;
      await this.adopt(known);
    } catch (error) {
      if (this.problem === messageOf(error)) return;
      await this.adopt(undefined, messageOf(error));
      throw error;
    }
  }, 100);

  private async adopt(known: KnownActivity | undefined, problem?: string): Promise<void> {
    // Following lists the repository's files, which an attempt with no steps is spared.
    if (known ?? this.known) await this.trace.follow(known?.steps ?? []);
    [this.known, this.problem] = [known, problem];
    this.changed.fire();
  }
}
