import * as vscode from 'vscode';
import { isMiss } from '../review/wording';
import { Disposer } from './disposer';
import type { Coverage } from './gold/coverage';
import { openAt } from './gold/navigation';
import type { PageCommand, PageMessage } from './page-messages';
import { pageState } from './page-state';
import type { Scores } from './results/scores';
import type { Session } from './session';
import { loadPage } from './webview-page';

const VIEW_TYPE = 'benchside.task';
const COMMANDS: readonly PageCommand[] = ['score', 'showFailure', 'revealGold', 'compareAll', 'openTerminal'];

/** The statement, verdict and coverage, beside the code. */
export class TaskPage extends Disposer {
  private panel?: vscode.WebviewPanel;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly session: Session,
    private readonly scores: Scores,
    private readonly coverage: Coverage,
  ) {
    super();
    this.own(
      scores.onDidChange(() => this.render()),
      coverage.onDidChange(() => this.render()),
      session.feedback.command('showTask', () => this.show()),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel) =>
          Promise.resolve(this.panel ? void panel.dispose() : this.adopt(panel)),
      }),
    );
  }

  show(): void {
    if (this.panel) return this.panel.reveal();
    const place = { viewColumn: vscode.ViewColumn.Two, preserveFocus: true };
    this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, 'Task', place, { enableFindWidget: true }));
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = this.own(panel);
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: PageMessage) =>
      this.receive(message).catch((error) => this.session.feedback.fail(error)),
    );
    loadPage(panel, this.extensionUri, 'task-page');
  }

  private render(): void {
    void this.panel?.webview.postMessage(pageState(this.session.task, this.scores, this.coverage));
  }

  private async receive(message: PageMessage): Promise<void> {
    if (message.type === 'ready') return this.render();
    if (message.type === 'run') {
      if (COMMANDS.includes(message.command))
        await vscode.commands.executeCommand(`benchside.${message.command}`);
      return;
    }
    const file = this.coverage.files.find(({ path }) => path === message.path);
    if (file)
      await openAt(
        this.coverage.uriOf(file),
        file.hunks.find(({ status }) => isMiss(status))?.range.start ?? 1,
      );
  }
}
