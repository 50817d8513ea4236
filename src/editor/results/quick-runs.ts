import * as vscode from 'vscode';
import type { QuickRun } from '../../model/quick';
import { failedTests } from '../../quick/failures';
import { type Finished, runQuickly } from '../../quick/run';
import { announcingWait } from '../debug/waiting';
import { Disposer } from '../disposer';
import type { Session } from '../session';
import { runContinuously } from './continuous';
import { type Method, QUICK_RUN, runInViewBy } from './quick-report';
import { QuickTests } from './quick-tests';
import type { Scores } from './scores';
import type { TestExplorer } from './test-explorer';
import { TEST_TAG } from './test-tree';

export interface RunOptions {
  readonly token?: vscode.CancellationToken;
  /** Narrows a request for every test. */
  readonly ids?: readonly string[];
  readonly method?: Method<Finished>;
}

const PLAIN: Method<Finished> = { title: QUICK_RUN, run: runQuickly };

/** Runs some of the hidden tests from the gutter and the Testing view, once or on every save. */
export class QuickRuns extends Disposer {
  private readonly finished = this.own(new vscode.EventEmitter<QuickRun>());
  /** What the results on show are of, until an edit outdates them. */
  private tested?: Buffer;

  readonly tests: QuickTests;
  /** Absent while the tests are unlisted, and where no runner serves them. */
  profile?: vscode.TestRunProfile;
  readonly onDidFinish = this.finished.event;

  constructor(
    private readonly session: Session,
    private readonly scores: Scores,
    private readonly explorer: TestExplorer,
  ) {
    super();
    const { feedback } = session;
    this.tests = this.own(new QuickTests(session, scores, explorer));
    this.own(
      feedback.command('runTests', () => this.runAll()),
      feedback.command('runFailedTests', () => this.runFailed()),
      explorer.onDidPlant(() => (this.tested = undefined)),
      this.tests.onDidOffer(() => this.offer()),
      session.onDidEdit(() => this.markIfOutdated()),
    );
  }

  /** What the profile does. A continuous run lasts until `token` is cancelled. */
  private async handle(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const { include, exclude, profile, continuous } = request;
    if (!continuous) return this.run(request, { token });
    runContinuously(this.session, token, async () => {
      // Runs that share a request are filed under one result, which has ended by the second.
      await this.run(new vscode.TestRunRequest(include, exclude, profile, true), { token });
      return this.tested;
    });
  }

  private async runAll(): Promise<void> {
    if (await this.tests.reveal())
      await this.run(new vscode.TestRunRequest(undefined, undefined, this.profile, false, false));
  }

  private async runFailed(): Promise<void> {
    const failed = await failedTests(this.session.attempt);
    if (failed?.length === 0)
      return void vscode.window.showInformationMessage('No test failed when it last ran.');
    if (!failed) return this.runAll();
    if (await this.tests.reveal())
      await this.run(new vscode.TestRunRequest(undefined, undefined, this.profile), { ids: failed });
  }

  async run(request: vscode.TestRunRequest, { token, ids, method = PLAIN }: RunOptions = {}): Promise<void> {
    const { session, scores, explorer } = this;
    const suite = await this.tests.suite();
    const { entries, queued } = await this.tests.choiceOf(request, ids);
    if (entries.length === 0) return;
    this.tested = undefined;
    const { run, patch } = await announcingWait(
      runInViewBy(method, { session, scores, explorer, suite }, { request, entries, queued, token }),
    );
    this.tested = patch;
    // The files may have changed while it ran.
    await session.capture();
    this.finished.fire(run);
  }

  private offer(): void {
    const { controller, profile: official } = this.explorer;
    const handle = (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> =>
      this.handle(request, token).catch((error) => this.session.feedback.fail(error));
    this.profile = controller.createRunProfile(
      QUICK_RUN,
      vscode.TestRunProfileKind.Run,
      handle,
      true,
      TEST_TAG,
      true,
    );
    official.isDefault = false;
  }

  private markIfOutdated(): void {
    const { tested, session } = this;
    if (!tested || (session.unsaved().size === 0 && session.submission?.patch.equals(tested))) return;
    this.tested = undefined;
    this.explorer.controller.invalidateTestResults();
  }
}
