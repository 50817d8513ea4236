import * as vscode from 'vscode';
import { NOT_OFFICIAL, type QuickRun } from '../../model/quick';
import { failedTests } from '../../quick/failures';
import { hiddenSources, readSuite, requireRunner, type Suite } from '../../quick/suite';
import { Disposer } from '../disposer';
import type { Session } from '../session';
import { runContinuously } from './continuous';
import { QUICK_RUN, runInView } from './quick-report';
import type { Scores } from './scores';
import type { TestExplorer } from './test-explorer';
import { TEST_TAG } from './test-tree';

const SHOW = 'Show Hidden Tests';

/** Runs some of the hidden tests from the gutter and the Testing view, once or on every save. */
export class QuickRuns extends Disposer {
  private readonly finished = this.own(new vscode.EventEmitter<QuickRun>());
  private loaded?: { readonly name?: string; readonly suite: Promise<Suite> };
  /** What the results on show are of, until an edit outdates them. */
  private tested?: Buffer;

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
    // Whatever keeps quick runs from being offered is told when one is asked for.
    const offer = (): void => void this.offerIfShown().catch(() => undefined);
    this.own(
      feedback.command('runTests', () => this.runAll()),
      feedback.command('runFailedTests', () => this.runFailed()),
      explorer.onDidPlant(() => {
        this.tested = undefined;
        offer();
      }),
      session.onDidEdit(() => this.markIfOutdated()),
    );
    offer();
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
    if (await this.reveal())
      await this.run(new vscode.TestRunRequest(undefined, undefined, this.profile, false, false));
  }

  private async runFailed(): Promise<void> {
    const failed = await failedTests(this.session.attempt);
    if (failed?.length === 0)
      return void vscode.window.showInformationMessage('No test failed when it last ran.');
    if (!failed) return this.runAll();
    if (await this.reveal())
      await this.run(new vscode.TestRunRequest(undefined, undefined, this.profile), { ids: failed });
  }

  private async run(
    request: vscode.TestRunRequest,
    { token, ids }: { token?: vscode.CancellationToken; ids?: readonly string[] } = {},
  ): Promise<void> {
    const { session, scores, explorer } = this;
    const suite = await this.suite();
    const isAll = !request.include && !request.exclude?.length;
    const picked = explorer.tree.picked(request);
    const entries = ids ?? (isAll ? suite.tests.map(({ id }) => id) : [...picked.keys()]);
    if (entries.length === 0) return;
    const queued = isAll && !ids ? [...picked.values()] : entries.flatMap((id) => picked.get(id) ?? []);
    this.tested = undefined;
    const { run, patch } = await runInView(
      { session, scores, explorer, suite },
      { request, entries, queued, token },
    );
    this.tested = patch;
    // The files may have changed while it ran.
    await session.capture();
    this.finished.fire(run);
  }

  /** The names of hidden tests are part of the answer, so before a score has listed them the user is asked. */
  private async reveal(): Promise<boolean> {
    const suite = await this.suite();
    const { attempt } = this.session;
    if (!this.explorer.tree.hasTests && !(await attempt.areTestsShown())) {
      const detail = `Their names and their source are part of the answer, so later scores of this attempt will record that you saw them. The results are ${NOT_OFFICIAL}.`;
      const message = 'Show the hidden tests before the first score?';
      if (!(await vscode.window.showWarningMessage(message, { modal: true, detail }, SHOW))) return false;
    }
    await attempt.recordTestsShown();
    this.offer(suite);
    await vscode.commands.executeCommand('workbench.view.testing.focus');
    requireRunner(suite);
    return true;
  }

  private async offerIfShown(): Promise<void> {
    await this.scores.loadLatest();
    if (this.explorer.tree.hasTests || (await this.session.attempt.areTestsShown()))
      this.offer(await this.suite());
  }

  private offer(suite: Suite): void {
    const { controller, tree, profile: official } = this.explorer;
    if (!tree.hasTests) {
      this.scores.addSources(hiddenSources(suite));
      for (const test of suite.tests) tree.itemOf(test);
    }
    if (!suite.runner || this.profile) return;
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

  private suite(): Promise<Suite> {
    const name = this.scores.options().suite;
    if (!this.loaded || this.loaded.name !== name) {
      const suite = readSuite(this.session.attempt, name, this.session.feedback.background);
      suite.catch(() => (this.loaded = undefined));
      this.loaded = { name, suite };
    }
    return this.loaded.suite;
  }

  private markIfOutdated(): void {
    const { tested, session } = this;
    if (!tested || (session.unsaved().size === 0 && session.submission?.patch.equals(tested))) return;
    this.tested = undefined;
    this.explorer.controller.invalidateTestResults();
  }
}
