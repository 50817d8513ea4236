import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { InterfaceReview, LineRange, Standing, Status } from '../../model/review';
import type { MarkedFile } from '../../review/review';
import type { FunctionMark, HunkMark } from '../../review/marks';
import type { Unit } from '../../review/measures';
import { coveredLabel, hasMiss, isMiss, percent, ratesLabel, stepLabel } from '../../review/wording';
import type { StepLink } from '../activity/step-link';
import { Disposer } from '../disposer';
import { appendDiff, iconless } from '../text';
import type { Coverage } from './coverage';

export interface GoldNode extends vscode.TreeItem, Partial<StepLink> {
  readonly children?: readonly GoldNode[];
  readonly uri?: vscode.Uri;
}

/** File, function and hunk, misses first; or the statement's interfaces, where there is no gold. */
export class GoldTree extends Disposer implements vscode.TreeDataProvider<GoldNode> {
  private readonly view: vscode.TreeView<GoldNode>;
  readonly onDidChangeTreeData: vscode.Event<void>;

  constructor(private readonly coverage: Coverage) {
    super();
    this.onDidChangeTreeData = coverage.onDidChange;
    this.view = this.own(
      vscode.window.createTreeView('benchside.gold', { treeDataProvider: this, showCollapseAll: true }),
    );
    this.own(coverage.onDidChange(() => Object.assign(this.view, this.heading())));
  }

  getTreeItem(node: GoldNode): vscode.TreeItem {
    return node;
  }

  getChildren(parent?: GoldNode): GoldNode[] {
    const { view, filesByUrgency } = this.coverage;
    if (parent) return [...(parent.children ?? [])];
    if (view?.kind === 'none') return view.interfaces.map((item) => this.interfaceNode(item));
    return filesByUrgency.map((file) => this.fileNode(file));
  }

  private heading(): Pick<vscode.TreeView<GoldNode>, 'message' | 'description'> {
    const { view } = this.coverage;
    if (!view) return { message: undefined, description: undefined };
    if (view.kind === 'none') {
      const defined = view.interfaces.filter(({ location }) => location).length;
      const description =
        view.interfaces.length > 0 ? `${defined}/${view.interfaces.length} interfaces` : undefined;
      return { message: view.reason, description };
    }
    const { files, functions, metricsIncludingAdded } = view.review;
    const { modification, inspection } = metricsIncludingAdded;
    const rates = (unit: Unit): string =>
      inspection
        ? `${percent(modification[unit].recall)} changed, ${percent(inspection[unit].recall)} read`
        : ratesLabel(modification[unit]);
    return {
      description: `${coveredLabel(files)} files, ${coveredLabel(functions)} functions`,
      message: `Files: ${rates('file')}. Functions: ${rates('function')}.`,
    };
  }

  private fileNode(file: MarkedFile): GoldNode {
    const loose = file.hunks.filter((hunk) => hunk.function === undefined);
    const children = [
      ...file.functions.map((mark) => ({ line: mark.range.start, node: this.functionNode(file, mark) })),
      ...loose.map((hunk) => ({ line: hunk.range.start, node: this.hunkNode(file, hunk) })),
    ];
    const folder = posix.dirname(file.path);
    const first = file.hunks.find(({ status }) => isMiss(status)) ?? file.hunks[0];
    return {
      ...this.node(file, file, first?.range),
      ...(file.status === 'modified' && hasMiss(file) && { iconPath: this.partialIcon() }),
      id: file.path,
      label: iconless(posix.basename(file.path)),
      description: [this.statusText(file, file.base === undefined), folder === '.' ? '' : folder]
        .filter(Boolean)
        .join(' · '),
      tooltip: `${file.path}: ${this.coverage.label(file.status)}`,
      contextValue: file.step ? 'file step' : 'file',
      children: children.sort((a, b) => a.line - b.line).map(({ node }) => node),
      collapsibleState: collapsible(children.length, hasMiss(file)),
    };
  }

  private functionNode(file: MarkedFile, mark: FunctionMark): GoldNode {
    const { name, status, added, range, diff } = mark;
    const hunks = file.hunks.filter((hunk) => hunk.function === name);
    const isPartial = status === 'modified' && hunks.some((hunk) => isMiss(hunk.status));
    return {
      ...this.node(file, mark, range),
      ...(isPartial && { iconPath: this.partialIcon() }),
      id: `${file.path}\n${name}`,
      label: iconless(name),
      description: this.statusText(mark, added),
      tooltip: appendDiff(new vscode.MarkdownString(), diff),
      children: hunks.map((hunk) => this.hunkNode(file, hunk)),
      collapsibleState: collapsible(hunks.length, isPartial),
    };
  }

  private hunkNode(file: MarkedFile, hunk: HunkMark): GoldNode {
    const { range, diff } = hunk;
    const changed = diff.split('\n').filter((line) => line.slice(1).trim() !== '');
    const sample = changed.find((line) => line.startsWith('+')) ?? changed[0] ?? '+';
    const place = file.attempt === undefined ? '' : ` · line ${range.start}`;
    return {
      ...this.node(file, hunk, range),
      label: iconless(`${sample[0]} ${sample.slice(1).trim().slice(0, 60)}`),
      description: `${this.statusText(hunk)}${place}`,
      tooltip: appendDiff(new vscode.MarkdownString(), diff),
    };
  }

  private interfaceNode({ name, location }: InterfaceReview): GoldNode {
    const uri = location && this.coverage.session.uriOf(location.path);
    return {
      label: iconless(name),
      description: location ? `${location.path}:${location.line}` : 'not defined yet',
      iconPath: this.icon(location ? 'modified' : 'missed'),
      command: uri && openCommand(uri, location.line),
    };
  }

  private node(file: MarkedFile, { status, step }: Standing, range?: LineRange): GoldNode {
    const uri = this.coverage.uriOf(file);
    const line = range?.start ?? 1;
    const link = step && { step, path: file.path, line, contextValue: 'step' };
    return { uri, iconPath: this.icon(status), command: openCommand(uri, line), ...link };
  }

  private icon(status: Status): vscode.ThemeIcon {
    const { icon } = this.coverage.symbol(status);
    return new vscode.ThemeIcon(icon, new vscode.ThemeColor(this.coverage.colour(status)));
  }

  /** Half a circle, like the Explorer's badge. */
  private partialIcon(): vscode.ThemeIcon {
    return new vscode.ThemeIcon('color-mode', new vscode.ThemeColor(this.coverage.colour('missed')));
  }

  private statusText({ status, step }: Standing, added = false): string {
    const isNearMiss = step && isMiss(status) && !this.coverage.isResolved;
    return `${isNearMiss ? stepLabel({ status, step }) : this.coverage.label(status)}${added ? ', new' : ''}`;
  }
}

function collapsible(children: number, isOpen: boolean): vscode.TreeItemCollapsibleState {
  const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  if (children === 0) return None;
  return isOpen ? Expanded : Collapsed;
}

function openCommand(uri: vscode.Uri, line: number): vscode.Command {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  return {
    title: 'Open',
    command: 'vscode.open',
    arguments: [uri, { selection, viewColumn: vscode.ViewColumn.One }],
  };
}
