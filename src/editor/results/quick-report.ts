import type * as vscode from 'vscode';
import { explain } from '../../model/errors';
import type { Job } from '../../model/job';
import { NOT_OFFICIAL, quickLabel, type QuickResult } from '../../model/quick';
import { type Finished, runQuickly } from '../../quick/run';
import type { Suite } from '../../quick/suite';
import type { Session } from '../session';
import { engineEndpoint, overrides } from '../settings';
import type { Scores } from './scores';
import type { TestExplorer } from './test-explorer';
import { toTestMessage } from './test-message';

export const QUICK_RUN = `Quick run (${NOT_OFFICIAL})`;

interface View {
  readonly session: Session;
  readonly scores: Scores;
  readonly explorer: TestExplorer;
  readonly suite: Suite;
}

interface Order {
  readonly request: vscode.TestRunRequest;
  readonly entries: readonly string[];
  /** The items that stand for `entries` so far. */
  readonly queued: readonly vscode.TestItem[];
  readonly token?: vscode.CancellationToken;
}

/** Makes one quick run, and shows its results as they arrive. */
export async function runInView(view: View, { request, entries, queued, token }: Order): Promise<Finished> {
  const { session, scores, explorer, suite } = view;
  const { tree } = explorer;
  const run = explorer.controller.createTestRun(request, QUICK_RUN, false);
  const write = (text: string): void => run.appendOutput(text.replace(/\r?\n/g, '\r\n'));
  const report = (test: QuickResult, messages: vscode.TestMessage[] = []): void => {
    const item = tree.itemOf(test);
    tree.markUnofficial(item);
    if (test.status === 'passed') run.passed(item, test.durationMs);
    else if (test.status === 'skipped') run.skipped(item);
    else run[test.status === 'failed' ? 'failed' : 'errored'](item, messages, test.durationMs);
  };
  const test = async (job: Job): Promise<Finished> => {
    // A continuous run follows the disk, and must not save what the user is still typing.
    if (!request.continuous) await session.save().then(() => session.connection.syncInBackground());
    const engine = await session.store.connect(engineEndpoint());
    return runQuickly(
      engine,
      suite,
      { entries, overrides: overrides(), onResult: report },
      { ...job, output: write },
    );
  };

  try {
    for (const item of queued) if (item.children.size === 0) run.enqueued(item);
    const tokens = token ? [run.token, token] : [run.token];
    const finished = await session.feedback.run(QUICK_RUN, test, { discreet: true, tokens });
    scores.addSources(finished.sources);
    for (const result of finished.run.tests) {
      const message = `${result.message ?? 'The runner gave no reason.'}\n\n${QUICK_RUN}`;
      tree.move(tree.itemOf(result), result);
      report(result, [toTestMessage({ ...result, message }, scores.locate.bind(scores))]);
    }
    for (const warning of finished.run.warnings) session.feedback.warn(warning);
    write(
      [
        '',
        ...finished.run.warnings.map(({ message }) => `warning: ${message}`),
        quickLabel(finished.run),
        '',
      ].join('\n'),
    );
    return finished;
  } catch (error) {
    const { message, remedy } = explain(error);
    write(`\nThe quick run did not finish: ${message} ${remedy}\n`);
    throw error;
  } finally {
    run.end();
  }
}
