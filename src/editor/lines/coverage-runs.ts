import * as vscode from 'vscode';
import { type Covered, coverLines } from '../../lines/cover';
import { unreachedOf } from '../../lines/reach';
import { coverageLines } from '../../lines/wording';
import type { Subject } from '../../model/line-coverage';
import { isFailure } from '../../model/score';
import { listed } from '../../model/text';
import { Disposer } from '../disposer';
import type { Coverage } from '../gold/coverage';
import { openAt } from '../gold/navigation';
import { type Method, runInViewBy } from '../results/quick-report';
import type { QuickTests } from '../results/quick-tests';
import type { Scores } from '../results/scores';
import type { TestExplorer } from '../results/test-explorer';
import { TEST_TAG } from '../results/test-tree';
import { AddedMarks } from './added-marks';
import { LinesInFile, loadDetailsFor } from './native';
import { ReachView, type Shown } from './reach-view';

const TITLES: Record<Subject, string> = { attempt: 'Coverage on the attempt', gold: 'Coverage on gold' };

/** Runs hidden tests with line coverage, on the attempt or on gold. */
export class CoverageRuns extends Disposer {
  private readonly view = this.own(new ReachView());
  private readonly marks = this.own(new AddedMarks());
  private readonly profiles = new Map<Subject, vscode.TestRunProfile>();
  /** What is on show tells which files gold changes. */
  private showsGold = false;
  /** The attempt's patch that the coverage on show is of, until an edit outdates it. */
  private tested?: Buffer;

  constructor(
    private readonly gold: Coverage,
    private readonly scores: Scores,
    private readonly explorer: TestExplorer,
    private readonly tests: QuickTests,
  ) {
    super();
    const { session } = gold;
    const { feedback } = session;
    this.own(
      feedback.command('coverAttempt', () => this.runAll('attempt')),
      feedback.command('coverGold', () => this.runAll('gold')),
      feedback.command('closeLineCoverage', () => this.close()),
      tests.onDidOffer(() => (['attempt', 'gold'] as const).forEach((on) => this.offer(on))),
      gold.onDidChange(
        () => this.showsGold && !gold.view && this.close().catch((error) => feedback.fail(error)),
      ),
      session.onDidEdit(() => this.markIfOutdated()),
    );
  }

  private offer(on: Subject): void {
    const handle = (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> =>
      this.run(on, request, token).catch((error) => this.gold.session.feedback.fail(error));
    const kind = vscode.TestRunProfileKind.Coverage;
    const profile = this.explorer.controller.createRunProfile(
      TITLES[on],
      kind,
      handle,
      on === 'attempt',
      TEST_TAG,
    );
    loadDetailsFor(profile);
    this.profiles.set(on, profile);
  }

  private async runAll(on: Subject): Promise<void> {
    if ((on === 'attempt' || (await this.revealGold())) && (await this.tests.reveal()))
      await this.run(on, new vscode.TestRunRequest(undefined, undefined, this.profiles.get(on)));
  }

  private async run(
    on: Subject,
    request: vscode.TestRunRequest,
    token?: vscode.CancellationToken,
  ): Promise<void> {
    if (on === 'gold' && !(await this.revealGold())) return;
    const { gold, scores, explorer, tests } = this;
    const { session } = gold;
    const choice = await tests.choiceOf(request);
    if (choice.entries.length === 0) return;

    const showsGold = gold.view?.kind === 'gold';
    const uriOf = (path: string): vscode.Uri => (on === 'gold' ? gold.goldDocuments : session).uriOf(path);
    const { cacheFolder } = session.store;
    const method: Method<Covered> = {
      title: TITLES[on],
      isAside: on === 'gold',
      run: (engine, suite, options, job) =>
        coverLines(engine, suite, { ...options, on, showsGold, cacheFolder }, job),
      conclude: (run, covered) => this.report(run, covered, uriOf),
    };
    const view = { session, scores, explorer, suite: await tests.suite() };
    const { coverage, run, patch } = await runInViewBy(method, view, { ...choice, request, token });

    this.showsGold = showsGold;
    this.tested = on === 'attempt' ? patch : undefined;
    // Gold may have been hidden again meanwhile.
    if (showsGold && !gold.view) return this.close();
    await this.show(coverage && { coverage, uriOf });
    if (on === 'attempt') return void (await session.capture());

    const failed = run.tests.filter(isFailure).map(({ id }) => id);
    if (failed.length > 0) {
      const message = `Even on gold, ${listed(failed)} did not pass, so fewer lines may have run. Test Results has the output.`;
      session.feedback.warn({ code: 'gold-fails', message });
    }
    const files = coverage?.files ?? [];
    const file = files.find((each) => unreachedOf(each).length > 0) ?? files[0];
    if (file) await openAt(uriOf(file.path), unreachedOf(file)[0] ?? file.added[0] ?? 1);
  }

  private report(
    run: vscode.TestRun,
    { coverage, run: { tests } }: Covered,
    uriOf: Shown['uriOf'],
  ): string[] {
    if (!coverage) return ['No test ran, so there is no coverage.'];
    for (const file of coverage.files) {
      const reaching = tests.filter(({ id }) => file.byTest?.has(id));
      const items = new Map(reaching.map((test) => [this.explorer.tree.itemOf(test), test.id]));
      run.addCoverage(new LinesInFile(uriOf(file.path), file, items));
    }
    return ['', ...coverageLines(coverage)];
  }

  private async revealGold(): Promise<boolean> {
    if (this.gold.view) return true;
    const detail = "Coverage on gold shows gold's files, so the attempt records that you looked.";
    if (!(await vscode.window.showWarningMessage('Reveal gold?', { modal: true, detail }, 'Reveal Gold')))
      return false;
    await vscode.commands.executeCommand('benchside.revealGold');
    await vscode.commands.executeCommand('workbench.view.testing.focus');
    return this.gold.view !== undefined;
  }

  private show(shown: Shown | undefined): Promise<void> {
    this.marks.show(shown);
    return this.view.show(shown);
  }

  private async close(): Promise<void> {
    this.showsGold = false;
    await this.show(undefined);
    await vscode.commands.executeCommand('testing.coverage.close');
  }

  private markIfOutdated(): void {
    const { tested } = this;
    const { session } = this.gold;
    if (!tested || (session.unsaved().size === 0 && session.submission?.patch.equals(tested))) return;
    this.tested = undefined;
    this.view.markOutdated();
    this.explorer.controller.invalidateTestResults();
  }
}
