import * as vscode from 'vscode';
import { benchmarkOf } from '../../benchmarks/registry';
import { verdictLabel } from '../../model/score';
import type { Task } from '../../model/task';
import { Disposer } from '../disposer';
import type { Feedback } from '../feedback';
import { loadPage } from '../webview-page';
import type { NodeOf } from './nodes';
import type { PreviewMessage, PreviewState } from './preview-messages';
import type { Shelf } from './shelf';
import { sourceLabel } from './source';
import type { Standing, Standings } from './standings';
import { presenceSentence } from './wording';

/** One panel that shows the statement of the task last chosen in the Tasks view. */
export class Preview extends Disposer {
  private panel?: vscode.WebviewPanel;
  private wanted?: NodeOf<'task'>;
  private shown?: { readonly node: NodeOf<'task'>; readonly task: Task };

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly shelf: Shelf,
    private readonly standings: Standings,
    private readonly feedback: Feedback,
  ) {
    super();
    this.own(standings.onDidChange(() => this.render()));
  }

  async show(node: NodeOf<'task'>): Promise<void> {
    this.wanted = node;
    const { id } = node.task;
    const dataset = await this.shelf.current(node.source);
    const task = await this.feedback.run(`Reading ${id}`, (job) => dataset.read(id, job), { discreet: true });
    // A task that had to be fetched may arrive after one that was chosen later.
    if (this.wanted !== node) return;
    this.shown = { node, task };
    this.panel ??= this.createPanel();
    this.panel.title = `Preview ${id}`;
    this.panel.reveal(undefined, true);
    this.render();
  }

  private createPanel(): vscode.WebviewPanel {
    const place = { viewColumn: vscode.ViewColumn.One, preserveFocus: true };
    const panel = vscode.window.createWebviewPanel('benchside.preview', 'Preview', place, {
      enableFindWidget: true,
    });
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage((message: PreviewMessage) =>
      message === 'open'
        ? vscode.commands.executeCommand('benchside.openListedTask', this.shown?.node)
        : this.render(),
    );
    loadPage(panel, this.extensionUri, 'preview');
    return this.own(panel);
  }

  private render(): void {
    if (!this.shown) return;
    const { node, task } = this.shown;
    void this.panel?.webview.postMessage(previewState(node, task, this.standings.of(node.task)));
  }
}

function previewState(node: NodeOf<'task'>, task: Task, { best, presence }: Standing): PreviewState {
  return {
    title: task.id,
    facts: [task.benchmark, task.repo, sourceLabel(node.source)].filter(Boolean),
    image: presenceSentence(presence, node.task.image),
    best: best && { label: verdictLabel(best), resolved: best.resolved },
    obstacle: obstacleOf(task),
    statement: task.statement,
    isIssue: task.benchmark === 'swebench',
  };
}

function obstacleOf(task: Task): string | undefined {
  if (!task.unscorable) return undefined;
  const { message, remedy } = task.unscorable;
  const isCompletable = benchmarkOf(task).completions?.(task).length;
  return `${message} ${isCompletable ? 'Opening it looks for what it lacks on the Hub.' : remedy}`;
}
