import * as vscode from 'vscode';
import { NOT_OFFICIAL } from '../../model/quick';
import { hiddenSources, readSuite, requireRunner, type Suite } from '../../quick/suite';
import { Disposer } from '../disposer';
import type { Session } from '../session';
import type { Scores } from './scores';
import type { TestExplorer } from './test-explorer';

const SHOW = 'Show Hidden Tests';

/** What a request asks for. */
export interface Choice {
  /** Ids of tests, and paths of files. It may be empty. */
  readonly entries: readonly string[];
  /** The items that stand for `entries` so far. */
  readonly queued: readonly vscode.TestItem[];
}

/** The hidden tests, for every profile that runs some of them in the warm container. */
export class QuickTests extends Disposer {
  private readonly offered = this.own(new vscode.EventEmitter<Suite>());
  private loaded?: { readonly name?: string; readonly suite: Promise<Suite> };
  private isOffered = false;

  /** The tests are listed and a runner serves them, so profiles may be made. It fires once, and after this turn. */
  readonly onDidOffer = this.offered.event;

  constructor(
    private readonly session: Session,
    private readonly scores: Scores,
    private readonly explorer: TestExplorer,
  ) {
    super();
    // Whatever keeps quick runs from being offered is told when one is asked for.
    const offer = (): void => void this.offerIfShown().catch(() => undefined);
    this.own(explorer.onDidPlant(offer));
    offer();
  }

  suite(): Promise<Suite> {
    const name = this.scores.options().suite;
    if (!this.loaded || this.loaded.name !== name) {
      const suite = readSuite(this.session.attempt, name, this.session.feedback.background);
      suite.catch(() => (this.loaded = undefined));
      this.loaded = { name, suite };
    }
    return this.loaded.suite;
  }

  /** `ids` narrows a request for every test. */
  async choiceOf(request: vscode.TestRunRequest, ids?: readonly string[]): Promise<Choice> {
    const { tests } = await this.suite();
    const isAll = !request.include && !request.exclude?.length;
    const picked = this.explorer.tree.picked(request);
    const entries = ids ?? (isAll ? tests.map(({ id }) => id) : [...picked.keys()]);
    const queued = isAll && !ids ? [...picked.values()] : entries.flatMap((id) => picked.get(id) ?? []);
    return { entries, queued };
  }

  /** The names of hidden tests are part of the answer, so before a score has listed them the user is asked. */
  async reveal(): Promise<boolean> {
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
    const { tree } = this.explorer;
    if (!tree.hasTests) {
      this.scores.addSources(hiddenSources(suite));
      tree.list(suite.tests).catch((error) => this.session.feedback.fail(error));
    }
    if (!suite.runner || this.isOffered) return;
    this.isOffered = true;
    this.offered.fire(suite);
  }
}
