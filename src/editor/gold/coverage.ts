import * as vscode from 'vscode';
import { coalesce } from '../../attempt/coalesce';
import { benchmarkOf } from '../../benchmarks/registry';
import type { Changes } from '../../model/file';
import type { Job } from '../../model/job';
import type { Status } from '../../model/review';
import { type RevealedGold, revealGold } from '../../review/attempt-gold';
import { type AttemptReview, reviewAttempt } from '../../review/attempt-review';
import type { MarkedFile } from '../../review/review';
import { hasMiss, isMiss, statusLabel } from '../../review/wording';
import type { Activity } from '../activity/activity';
import { Disposer } from '../disposer';
import { Documents } from '../documents';
import type { Scores } from '../results/scores';
import type { Session } from '../session';
import { engineEndpoint } from '../settings';
import { SYMBOLS } from './icons';

const HIDDEN_KEY = 'goldHidden';
/** By themselves, these two would not say that they are misses. */
const NEAR_MISSES: Partial<Record<string, string>> = { read: 'read, not changed', seen: 'seen, not read' };

/** The attempt set against gold, kept current with every edit, saved or not, and every step. */
export class Coverage extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private gold?: RevealedGold;

  /** Where the attempt differs from gold, it is then a different fix, and no miss. */
  isResolved = false;
  /** Undefined while gold is hidden. */
  view?: AttemptReview;
  readonly goldDocuments: Documents;
  readonly onDidChange = this.changed.event;

  constructor(
    readonly session: Session,
    scores: Scores,
    private readonly state: vscode.Memento,
    readonly activity: Activity,
  ) {
    super();
    const { feedback } = session;
    // With the workspace's own paths, since the multi-diff editor takes any other for a rename.
    const root = vscode.Uri.from({ scheme: 'benchside-gold', path: session.uriOf('').path });
    this.goldDocuments = this.own(new Documents(root, { badge: 'G', tooltip: "Read-only: gold's version" }));
    const report = (error: unknown): void => feedback.fail(error);
    const follow = (): void => void (this.gold && this.refresh().catch(report));
    this.own(
      session.onDidEdit(follow),
      activity.onDidChange(follow),
      scores.onDidChange(() => {
        if (this.isResolved === scores.isResolved) return;
        this.isResolved = scores.isResolved;
        this.changed.fire();
      }),
      feedback.command('revealGold', async () => {
        await feedback.run('Revealing gold', (job) => this.reveal(job));
        await vscode.commands.executeCommand('benchside.gold.focus');
      }),
      feedback.command('hideGold', () => this.hide()),
    );
    this.restore().catch(report);
  }

  get files(): readonly MarkedFile[] {
    return this.view?.kind === 'gold' ? this.view.files : [];
  }

  /** Wholly missed, partly missed, modified, extra. */
  get filesByUrgency(): MarkedFile[] {
    const rank = (file: MarkedFile): number =>
      [isMiss(file.status), hasMiss(file), file.status === 'modified', true].indexOf(true);
    return this.files.toSorted((a, b) => rank(a) - rank(b));
  }

  fileAt(uri: vscode.Uri): MarkedFile | undefined {
    const path = this.session.pathOf(uri);
    return this.files.find((file) => file.path === path);
  }

  /** Where a file opens: in the workspace, or read-only from gold when the attempt has no such file. */
  uriOf({ path, attempt }: MarkedFile): vscode.Uri {
    return attempt === undefined ? this.goldDocuments.uriOf(path) : this.session.uriOf(path);
  }

  label(status: Status): string {
    const label = statusLabel(status, this.isResolved);
    return NEAR_MISSES[label] ?? label;
  }

  symbol(status: Status): (typeof SYMBOLS)[Status] {
    return SYMBOLS[this.isResolved && isMiss(status) ? 'missed' : status];
  }

  /** The id of the status's theme colour. */
  colour(status: Status): string {
    if (status === 'modified' || status === 'extra') return `benchside.${status}`;
    return this.isResolved ? 'benchside.different' : 'benchside.missed';
  }

  /** Shows what gives nothing away: gold that was revealed before, or the statement's own interfaces. */
  private async restore(): Promise<void> {
    const { attempt, task, feedback } = this.session;
    const wasShown = !this.state.get(HIDDEN_KEY) && (await attempt.isGoldRevealed());
    const hasNoGold = (): Promise<boolean> =>
      benchmarkOf(task)
        .gold(task)
        .then(({ kind }) => kind === 'none');
    if (wasShown || (await hasNoGold()))
      await feedback.run('Reading gold', (job) => this.reveal(job), { discreet: true });
  }

  private async reveal(job: Job): Promise<void> {
    const { attempt, store } = this.session;
    this.gold = await revealGold(attempt, () => store.connect(engineEndpoint()), job);
    await this.state.update(HIDDEN_KEY, undefined);
    await this.session.capture();
    await this.refresh();
  }

  private async hide(): Promise<void> {
    this.gold = undefined;
    await this.state.update(HIDDEN_KEY, true);
    await this.refresh();
  }

  private readonly refresh = coalesce(async () => {
    const { gold, session, files } = this;
    const { trace } = this.activity;
    this.view = gold && (await reviewAttempt(session.attempt, gold, this.liveChanges(), files, trace));
    this.goldDocuments.set(new Map(this.files.map((file) => [file.path, file.gold ?? ''])));
    await vscode.commands.executeCommand('setContext', 'benchside.gold', this.view?.kind);
    this.changed.fire();
  }, 250);

  /** The attempt's files as the editor shows them, saved or not. */
  liveChanges(): Changes {
    const changes = new Map(this.session.submission?.changes);
    for (const [path, document] of this.session.unsaved()) {
      changes.set(path, { kind: 'file', content: Buffer.from(document.getText()) });
    }
    return changes;
  }
}
