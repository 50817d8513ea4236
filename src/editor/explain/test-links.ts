import * as vscode from 'vscode';
import type { Explained, Explanation, LinkedTest } from '../../explain/explanation';
import { reachLabel } from '../../explain/wording';
import { listed } from '../../model/text';
import { Disposer } from '../disposer';
import type { Coverage } from '../gold/coverage';
import type { Scores } from '../results/scores';
import type { TestExplorer } from '../results/test-explorer';
import { toTestMessage } from '../results/test-message';
import type { Explanations } from './explanations';

const MOST_LISTED = 20;

/** Puts on each failure the gold functions that its test reaches. */
export class TestLinks extends Disposer {
  private readonly reported = this.own(new vscode.EventEmitter<readonly vscode.TestMessage[]>());
  private shown?: Explained;

  /** With the messages of one test. */
  readonly onDidReport = this.reported.event;

  constructor(
    private readonly explanations: Explanations,
    private readonly scores: Scores,
    private readonly coverage: Coverage,
    private readonly explorer: TestExplorer,
  ) {
    super();
    this.own(
      explanations.onDidChange(() => this.update()),
      coverage.onDidChange(() => this.update()),
      // A score's results take the place of these, once its run has reported them.
      explorer.onDidPlant(() => {
        this.shown = undefined;
        queueMicrotask(() => this.update());
      }),
    );
  }

  private update(): void {
    const { last, isStale } = this.explanations;
    if (this.shown && (isStale || !this.coverage.view)) {
      const { explanation } = this.shown;
      this.shown = undefined;
      if (!this.coverage.view) this.report(explanation, 'Gold hidden', false);
      if (isStale) this.explorer.controller.invalidateTestResults(this.itemsOf(explanation));
    }
    if (!last || isStale || last === this.shown || !this.coverage.view) return;
    this.shown = last;
    if (last.sources.length > 0) this.scores.addSources(new Map(last.sources));
    this.report(last.explanation, 'Explanation', true);
  }

  private report(explanation: Explanation, name: string, withLinks: boolean): void {
    const { controller, tree, profile } = this.explorer;
    const items = this.itemsOf(explanation);
    if (items.length === 0) return;
    const request = new vscode.TestRunRequest(items, undefined, profile, false, true);
    const run = controller.createTestRun(request, name, false);
    for (const test of linkedIn(explanation)) {
      const failure = toTestMessage(test, this.scores.locate.bind(this.scores));
      const messages = withLinks ? [linksOf(test, failure), failure] : [failure];
      run[test.status === 'failed' ? 'failed' : 'errored'](tree.itemOf(test), messages, test.durationMs);
      this.reported.fire(messages);
    }
    if (withLinks) run.appendOutput(`${explanation.summary}\r\n`);
    run.end();
  }

  private itemsOf(explanation: Explanation): vscode.TestItem[] {
    return linkedIn(explanation).map((test) => this.explorer.tree.itemOf(test));
  }
}

/** A message of its own, since of one with an expected and an actual value the editor shows only their diff. */
function linksOf(test: LinkedTest, failure: vscode.TestMessage): vscode.TestMessage {
  const needed = test.reaches.filter((reach) => reach.needed);
  const names = listed((needed.length > 0 ? needed : test.reaches).map(({ name }) => name));
  const lines = test.reaches.map((reach) => `  ${reach.name} in ${reach.path}: ${reachLabel(reach)}`);
  const links = new vscode.TestMessage(
    [
      `Reaches ${names}${needed.length > 0 ? ' (needed)' : ''}`,
      '',
      'On gold, this test runs these functions, where your patch differs:',
      listed(lines, { most: MOST_LISTED, separator: '\n' }),
    ].join('\n'),
  );
  links.location = failure.location;
  links.contextValue = 'benchside.links';
  return links;
}

function linkedIn({ tests }: Explanation): LinkedTest[] {
  return tests.filter(({ reaches }) => reaches.length > 0);
}
