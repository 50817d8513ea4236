import * as vscode from 'vscode';
import { type Check, checkEnvironment, type Control, controlLabel } from '../../scoring/checks';
import { Disposer } from '../disposer';
import type { Session } from '../session';
import { engineEndpoint } from '../settings';
import { unlinked } from '../text';
import type { Scores } from './scores';

/** The runs of gold and of no patch that this window has made. */
export class Checks extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());

  readonly done = new Map<Control, Check>();
  readonly running = new Set<Control>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly session: Session,
    private readonly scores: Scores,
  ) {
    super();
    this.own(
      session.feedback.command('checkWithGold', () => this.check('gold')),
      session.feedback.command('checkWithNoPatch', () => this.check('no-patch')),
    );
  }

  private async check(control: Control): Promise<void> {
    if (this.running.has(control)) return;
    const { store, task, attempt, feedback } = this.session;
    const { suite, overrides } = this.scores.options();
    const doubted = this.scores.shown?.score;
    const options = { suite, doubted, overrides: { ...attempt.record.overrides, ...overrides } };
    this.running.add(control);
    this.changed.fire();
    try {
      const check = await feedback.run(`Checking ${controlLabel(control).toLowerCase()}`, async (job) =>
        checkEnvironment(await store.connect(engineEndpoint()), task, control, options, job),
      );
      this.done.set(control, check);
      void (check.environment === 'sound'
        ? vscode.window.showInformationMessage(unlinked(check.message))
        : vscode.window.showWarningMessage(unlinked(check.message), 'OK'));
    } finally {
      this.running.delete(control);
      this.changed.fire();
    }
  }
}
