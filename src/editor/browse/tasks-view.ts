import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { explain } from '../../model/errors';
import type { Dataset, TaskListing } from '../../model/task';
import { counted } from '../../model/text';
import { Disposer } from '../disposer';
import { capped, matching, type Node, repositoryNodes, taskNodes } from './nodes';
import type { Shelf } from './shelf';
import type { Source } from './source';
import type { Standings } from './standings';
import { datasetItem, noticeItem, repositoryItem, taskItem } from './tree-items';

/** The user's datasets, by repository and task. */
export class TasksView extends Disposer implements vscode.TreeDataProvider<Node> {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = this.own(
    vscode.window.createTreeView('benchside.tasks', { treeDataProvider: this }),
  );
  private filter = '';
  private drawn: readonly Source[] = [];

  constructor(
    private readonly shelf: Shelf,
    private readonly standings: Standings,
  ) {
    super();
    // Other windows add datasets, and anything may pull an image or score a task.
    const catchUp = (): void => {
      if (!this.view.visible) return;
      // A redraw loses the click that brought the focus, so there must be a reason for it.
      if (!isDeepStrictEqual(shelf.sources, this.drawn)) this.redraw();
      standings.refresh();
    };
    this.own(
      shelf.onDidChange(() => this.redraw()),
      standings.onDidChange(() => this.redraw()),
      this.view.onDidChangeVisibility(catchUp),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && catchUp()),
    );
  }

  /** Filters as the user types. Enter keeps the filter and moves to the view; Escape puts back the last. */
  async askForFilter(): Promise<void> {
    const before = this.filter;
    await this.focus();
    const typed = await vscode.window.showInputBox({
      title: 'Filter Tasks',
      value: before,
      placeHolder: 'Words of an id or repository, or such as "unresolved" or "present"',
      ignoreFocusOut: true,
      validateInput: (text) => void this.setFilter(text),
    });
    this.setFilter(typed ?? before);
    await this.focus();
  }

  setFilter(text: string): void {
    if (text.trim() === this.filter) return;
    this.filter = text.trim();
    void vscode.commands.executeCommand('setContext', 'benchside.tasksFiltered', this.filter !== '');
    this.redraw();
  }

  async focus(): Promise<void> {
    await vscode.commands.executeCommand('benchside.tasks.focus');
  }

  async getChildren(parent?: Node): Promise<Node[]> {
    if (!parent) {
      this.drawn = this.shelf.sources;
      return this.drawn.map((source) => ({ kind: 'dataset', source }));
    }
    const { source } = parent;
    if (parent.kind === 'repository') return capped(source, taskNodes(source, parent.tasks));
    try {
      const dataset = await this.shelf.load(source);
      const { rejected, rejectedCount: count } = dataset;
      const nodes = capped(source, repositoryNodes(source, this.shown(dataset), this.filter !== ''));
      return rejected.length > 0 ? [{ kind: 'rejected', source, rejected, count }, ...nodes] : nodes;
    } catch (error) {
      return [{ kind: 'failure', source, error: explain(error) }];
    }
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const isFiltered = this.filter !== '';
    if (node.kind === 'task') return taskItem(node, this.standings.of(node.task));
    if (node.kind === 'repository') return repositoryItem(node, isFiltered);
    if (node.kind !== 'dataset') return noticeItem(node);
    const dataset = this.shelf.loaded(node.source);
    return datasetItem(node, dataset && this.countLabel(dataset), isFiltered);
  }

  private shown(dataset: Dataset): readonly TaskListing[] {
    return matching(dataset, this.filter, (task) => this.standings.of(task));
  }

  private countLabel(dataset: Dataset): string {
    const all = counted(dataset.tasks.length, 'task');
    return this.filter ? `${this.shown(dataset).length.toLocaleString('en')} of ${all}` : all;
  }

  private redraw(): void {
    const isUnknown = this.standings.lacksEngine && this.shelf.sources.length > 0;
    this.view.description = this.filter;
    this.view.message = isUnknown ? 'No container engine answered, so image presence is unknown.' : undefined;
    this.changed.fire();
  }
}
