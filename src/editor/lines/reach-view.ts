import { posix } from 'node:path';
import * as vscode from 'vscode';
import { gapsOf, reachOf } from '../../lines/reach';
import { headline, partsLabel, reachLabel, spanLabel } from '../../lines/wording';
import type { CoveredFile, LineCoverage } from '../../model/line-coverage';
import { Disposer } from '../disposer';
import { iconless } from '../text';

export const REACH_VIEW = 'benchside.addedLines';

export interface Shown {
  readonly coverage: LineCoverage;
  uriOf(path: string): vscode.Uri;
}

type Row = vscode.TreeItem & { readonly children?: readonly Row[] };

/** The editor's own view counts whole files. This one counts the lines that the patch adds. */
export class ReachView extends Disposer implements vscode.TreeDataProvider<Row> {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private rows: readonly Row[] = [];

  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = this.own(vscode.window.createTreeView(REACH_VIEW, { treeDataProvider: this }));

  async show(shown: Shown | undefined): Promise<void> {
    const coverage = shown?.coverage;
    this.rows = shown ? rowsOf(shown) : [];
    this.view.message =
      coverage && [headline(coverage), partsLabel(reachOf(coverage.files))].filter(Boolean).join(': ');
    this.view.description = coverage && (coverage.on === 'gold' ? 'on gold' : 'on the attempt');
    this.changed.fire();
    await vscode.commands.executeCommand('setContext', 'benchside.hasLineCoverage', shown !== undefined);
  }

  markOutdated(): void {
    this.view.description = 'before your latest edits';
  }

  getChildren(row?: Row): Row[] {
    return [...(row ? (row.children ?? []) : this.rows)];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return row;
  }
}

function rowsOf(shown: Shown): Row[] {
  const { files, unmeasured, tool } = shown.coverage;
  return [
    ...files.map((file) => fileRow(file, shown.uriOf(file.path))),
    ...unmeasured.map((path) => ({
      ...rowFor(path, shown.uriOf(path), 1),
      description: 'not measured',
      tooltip: `${path}\n${tool} says nothing of this file, so its lines are in no count.`,
    })),
  ];
}

function fileRow(file: CoveredFile, uri: vscode.Uri): Row {
  const gaps = gapsOf(file);
  const description = reachLabel(reachOf([file]));
  const { Expanded, None } = vscode.TreeItemCollapsibleState;
  return {
    ...rowFor(file.path, uri, file.added[0] ?? 1),
    description,
    tooltip: `${file.path}\nAdded lines reached: ${description}`,
    collapsibleState: gaps.length > 0 ? Expanded : None,
    children: gaps.map((gap) => ({
      label: `${gap.start === gap.end ? 'Line' : 'Lines'} ${spanLabel(gap)}`,
      description: 'not reached',
      iconPath: new vscode.ThemeIcon('circle-slash', new vscode.ThemeColor('testing.iconFailed')),
      command: opening(uri, gap.start),
    })),
  };
}

function rowFor(path: string, uri: vscode.Uri, line: number): Row {
  const label = iconless(posix.basename(path));
  return { label, resourceUri: uri, iconPath: vscode.ThemeIcon.File, command: opening(uri, line) };
}

function opening(uri: vscode.Uri, line: number): vscode.Command {
  const options = {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
    viewColumn: vscode.ViewColumn.One,
  };
  return { title: 'Open', command: 'vscode.open', arguments: [uri, options] };
}
