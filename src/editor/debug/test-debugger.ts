import * as vscode from 'vscode';
import type { Adapter, Client } from '../../debug/adapter';
import { isDebuggable, requireFramework } from '../../debug/launch';
import { debugging, firstFailing } from '../../debug/run';
import { NOT_OFFICIAL } from '../../model/quick';
import { failedTests } from '../../quick/failures';
import { type Finished, runQuickly } from '../../quick/run';
import { Disposer } from '../disposer';
import type { Method } from '../results/quick-report';
import type { QuickRuns, RunOptions } from '../results/quick-runs';
import type { Scores } from '../results/scores';
import type { TestExplorer } from '../results/test-explorer';
import { TEST_TAG } from '../results/test-tree';
import type { Session } from '../session';
import { debuggedDocuments } from './documents';
import { inlineAdapter } from './inline-adapter';
import { DEBUG_TYPE } from './waiting';

const DEBUG_RUN = `Debug (${NOT_OFFICIAL})`;

/** Debugs hidden tests from the gutter, the Testing view and the palette. */
export class TestDebugger extends Disposer {
  private profile?: vscode.TestRunProfile;
  /** For the session that is being started. */
  private starting?: Adapter;
  /** Repeats the latest run, and gives its first adapter to a session that the editor has started itself. */
  private repeat?: (adopt: (adapter: Adapter) => void) => Promise<void>;

  constructor(
    private readonly session: Session,
    private readonly scores: Scores,
    private readonly explorer: TestExplorer,
    private readonly quick: QuickRuns,
  ) {
    super();
    this.own(
      session.feedback.command('debugFailingTest', () => this.debugFailing()),
      quick.tests.onDidOffer((suite) => isDebuggable(suite) && this.offer()),
      vscode.debug.registerDebugConfigurationProvider(DEBUG_TYPE, {
        resolveDebugConfiguration: (_, configuration) => {
          if (this.starting) return configuration;
          // The user has pressed F5.
          void vscode.commands.executeCommand('benchside.debugFailingTest');
          return undefined;
        },
      }),
      vscode.debug.registerDebugAdapterDescriptorFactory(DEBUG_TYPE, {
        createDebugAdapterDescriptor: async () => inlineAdapter(await this.takeAdapter()),
      }),
    );
  }

  private offer(): void {
    const handle = (request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> =>
      this.debug(request, { token });
    const { Debug } = vscode.TestRunProfileKind;
    this.profile = this.explorer.controller.createRunProfile(DEBUG_RUN, Debug, handle, true, TEST_TAG);
  }

  private async debugFailing(): Promise<void> {
    const suite = await this.quick.tests.suite();
    requireFramework(suite);
    const id = firstFailing(suite.tests, await failedTests(suite.attempt));
    if (id === undefined) {
      const message = 'No F2P test failed when it last ran. Debug any test from the Testing view.';
      return void vscode.window.showInformationMessage(message);
    }
    if (await this.quick.tests.reveal())
      await this.debug(new vscode.TestRunRequest(undefined, undefined, this.profile), { ids: [id] });
  }

  private async debug(
    request: vscode.TestRunRequest,
    options: RunOptions,
    adopt?: (adapter: Adapter) => void,
  ): Promise<void> {
    const { feedback, store } = this.session;
    const { include, exclude, profile } = request;
    const { ids } = options;
    const name = ids?.[0] ?? (include?.length === 1 ? include[0]?.label : undefined) ?? 'Hidden tests';
    const client: Client = {
      ...debuggedDocuments(this.scores),
      open: async (adapter) => {
        this.repeat = (next) =>
          this.debug(new vscode.TestRunRequest(include, exclude, profile), { ids }, next);
        if (adopt) adopt(adapter);
        else await this.start(name, adapter);
        adopt = undefined;
      },
    };
    const method: Method<Finished> = {
      title: DEBUG_RUN,
      run: (engine, suite, given, job) =>
        runQuickly(engine, suite, { ...given, invoke: debugging(suite, client, store.cacheFolder) }, job),
    };
    await this.quick.run(request, { ...options, method }).catch((error) => feedback.fail(error));
  }

  private async start(name: string, adapter: Adapter): Promise<void> {
    this.starting = adapter;
    const configuration = { type: DEBUG_TYPE, request: 'launch', name };
    // The run has saved what it tests, and its results go inline.
    const options = { suppressSaveBeforeStart: true };
    try {
      if (!(await vscode.debug.startDebugging(undefined, configuration, options))) adapter.stop();
    } finally {
      if (this.starting === adapter) this.starting = undefined;
    }
  }

  /** With none waiting, the user has pressed Restart. */
  private takeAdapter(): Promise<Adapter> {
    const { starting, repeat } = this;
    this.starting = undefined;
    return new Promise((resolve, reject) => {
      if (starting) resolve(starting);
      else void Promise.resolve(repeat?.(resolve)).finally(() => reject(new vscode.CancellationError()));
    });
  }
}
