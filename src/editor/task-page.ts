import * as vscode from 'vscode';
import { isMiss } from '../review/wording';
import { Disposer } from './disposer';
import { openAt } from './gold/navigation';
import type { PageCommand, PageMessage } from './page-messages';
import { type PageSources, pageState } from './page-state';
import { loadPage } from './webview-page';

const VIEW_TYPE = 'benchside.task';
const COMMANDS: readonly PageCommand[] = [
  'score',
  'showFailure',
  'revealGold',
  'compareAll',
  'openTerminal',
  'repairPatch',
  'checkWithGold',
  'checkWithNoPatch',
];

/** The statement, verdict and coverage, beside the code. */
export class TaskPage extends Disposer {
  private panel?: vscode.WebviewPanel;

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly sources: PageSources,
  ) {
    super();
    const { session, scores, coverage, checks, given } = sources;
    for (const source of [scores, coverage, checks, given]) this.own(source.onDidChange(() => this.render()));
    this.own(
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
      this.receive(message).catch((error) => this.sources.session.feedback.fail(error)),
    );
    loadPage(panel, this.extensionUri, 'task-page');
  }

  private render(): void {
    void this.panel?.webview.postMessage(pageState(this.sources));
  }

  private async receive(message: PageMessage): Promise<void> {
    const { coverage, scores } = this.sources;
    switch (message.type) {
      case 'ready':
        return this.render();
      case 'run':
        if (COMMANDS.includes(message.command))
          await vscode.commands.executeCommand(`benchside.${message.command}`);
        return;
      case 'misfit':
        return vscode.commands.executeCommand('benchside.showMisfit', message.index);
      case 'locate': {
        const location = scores.locate(message);
        return location && openAt(location.uri, message.line);
      }
      case 'open': {
        const file = coverage.files.find(({ path }) => path === message.path);
        const miss = file?.hunks.find(({ status }) => isMiss(status));
        return file && openAt(coverage.uriOf(file), miss?.range.start ?? 1);
      }
    }
  }
}
