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
    if (this.shown && isStale) {
      this.explorer.controller.invalidateTestResults(this.itemsOf(this.shown.explanation));
      this.shown = undefined;
    }
    if (!last || isStale || last === this.shown || !this.coverage.view) return;
    this.shown = last;
    if (last.sources.length > 0) this.scores.addSources(new Map(last.sources));
    this.report(last.explanation);
  }

  private report(explanation: Explanation): void {
    const { controller, tree, profile } = this.explorer;
    const items = this.itemsOf(explanation);
    if (items.length === 0) return;
    const request = new vscode.TestRunRequest(items, undefined, profile, false, true);
    const run = controller.createTestRun(request, 'Explanation', false);
    for (const test of linkedIn(explanation)) {
      const messages = messagesOf(test, explanation, this.scores);
      run[test.status === 'failed' ? 'failed' : 'errored'](tree.itemOf(test), messages, test.durationMs);
      this.reported.fire(messages);
    }
    run.appendOutput(`${explanation.summary}\r\n`);
    run.end();
  }

  private itemsOf(explanation: Explanation): vscode.TestItem[] {
    return linkedIn(explanation).map((test) => this.explorer.tree.itemOf(test));
  }
}

/** The editor shows a message's first line beside the code, and of an expected and an actual value only their diff. */
function messagesOf(test: LinkedTest, { summary }: Explanation, scores: Scores): vscode.TestMessage[] {
  const failure = toTestMessage(test, scores.locate.bind(scores));
  const needed = test.reaches.filter((reach) => reach.needed);
  const names = listed((needed.length > 0 ? needed : test.reaches).map(({ name }) => name));
  const lines = test.reaches.map((reach) => `  ${reach.name} in ${reach.path}: ${reachLabel(reach)}`);
  const links = new vscode.TestMessage(
    [
      `Reaches gold's ${names}${needed.length > 0 ? ' (needed)' : ''}`,
      '',
      'On gold, this test runs these functions, where your patch differs:',
      listed(lines, { most: MOST_LISTED, separator: '\n' }),
      '',
      summary,
    ].join('\n'),
  );
  links.location = failure.location;
  links.contextValue = 'benchside.links';
  return [links, failure];
}

function linkedIn({ tests }: Explanation): LinkedTest[] {
  return tests.filter(({ reaches }) => reaches.length > 0);
}
