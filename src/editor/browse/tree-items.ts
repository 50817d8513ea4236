import * as vscode from 'vscode';
import { benchmarkOf } from '../../benchmarks/registry';
import { verdictLabel } from '../../model/score';
import { counted } from '../../model/text';
import { scoreIcon } from '../score-icon';
import type { Node, NodeOf } from './nodes';
import { sourceIcon, sourceKey, sourceLabel } from './source';
import type { Standing } from './standings';
import { presenceSentence, shortId, standingLabel } from './wording';

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** `count` is undefined until the dataset is read, which opening its row brings about. */
export function datasetItem(node: Node, count: string | undefined, isFiltered: boolean): vscode.TreeItem {
  return {
    id: idOf(node, isFiltered),
    label: sourceLabel(node.source),
    description: count,
    tooltip: node.source.source,
    iconPath: icon(sourceIcon(node.source)),
    contextValue: 'dataset',
    collapsibleState: count || isFiltered ? Expanded : Collapsed,
  };
}

export function repositoryItem(node: NodeOf<'repository'>, isFiltered: boolean): vscode.TreeItem {
  return {
    id: idOf(node, node.name, node.isExpanded, isFiltered),
    label: node.name,
    description: node.tasks.length.toLocaleString('en'),
    iconPath: icon('repo'),
    collapsibleState: node.isExpanded ? Expanded : Collapsed,
  };
}

export function taskItem(node: NodeOf<'task'>, standing: Standing): vscode.TreeItem {
  const { id, image } = node.task;
  const score = standing.best ? `Best score: ${verdictLabel(standing.best)}` : 'Not scored';
  return {
    id: idOf(node, id),
    label: shortId(node.task),
    description: standingLabel(standing),
    tooltip: [id, score, presenceSentence(standing.presence, image)].join('\n'),
    iconPath: scoreIcon(standing.best),
    contextValue: benchmarkOf(node.task).variants ? 'taskWithVariants' : 'task',
    command: command('previewTask', node),
  };
}

/** A row that stands for tasks that are not shown. */
export function noticeItem(node: NodeOf<'rejected' | 'failure' | 'more'>): vscode.TreeItem {
  switch (node.kind) {
    case 'rejected':
      return {
        label: `${counted(node.count, 'task')} could not be read`,
        iconPath: icon('warning', 'list.warningForeground'),
        command: command('showRejected', node),
      };
    case 'failure':
      return {
        label: node.error.message,
        tooltip: [node.error.message, node.error.remedy, 'Click to try again.'].join('\n'),
        iconPath: icon('error', 'list.errorForeground'),
        command: command('refreshDataset', node),
      };
    case 'more':
      return {
        label: `${node.count.toLocaleString('en')} more`,
        description: 'filter to find them',
        iconPath: icon('filter'),
        command: command('filterTasks', node),
      };
  }
}

/** The editor keeps a row open or shut by its id, so a row that a filter opens needs another. */
function idOf({ source, kind }: Node, ...parts: unknown[]): string {
  return JSON.stringify([sourceKey(source), kind, ...parts]);
}

function command(name: string, node: Node): vscode.Command {
  return { title: name, command: `benchside.${name}`, arguments: [node] };
}

function icon(name: string, color?: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, color === undefined ? undefined : new vscode.ThemeColor(color));
}
