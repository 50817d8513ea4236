import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { MarkedFile } from '../../review/review';
import { isMiss } from '../../review/wording';
import type { Coverage } from './coverage';
import type { GoldNode } from './tree';

/** Next and previous miss, and gold beside the attempt. */
export function registerNavigation(coverage: Coverage): vscode.Disposable {
  const { feedback } = coverage.session;
  return vscode.Disposable.from(
    feedback.command('nextMiss', () => goToMiss(coverage, 1)),
    feedback.command('previousMiss', () => goToMiss(coverage, -1)),
    feedback.command('compareAll', () => compareAll(coverage)),
    feedback.command('compareFile', (target?: vscode.Uri | GoldNode, line?: unknown) => {
      const uri =
        target instanceof vscode.Uri ? target : (target?.uri ?? vscode.window.activeTextEditor?.document.uri);
      return compareFile(coverage, uri, typeof line === 'number' ? line : undefined);
    }),
  );
}

export async function openAt(uri: vscode.Uri, line: number): Promise<void> {
  const selection = new vscode.Range(line - 1, 0, line - 1, 0);
  const editor = await vscode.window.showTextDocument(uri, { selection, viewColumn: vscode.ViewColumn.One });
  editor.revealRange(selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

function indexOf(coverage: Coverage, uri: vscode.Uri | undefined): number {
  return coverage.files.findIndex((file) => coverage.uriOf(file).toString() === uri?.toString());
}

async function goToMiss(coverage: Coverage, direction: 1 | -1): Promise<void> {
  const misses = coverage.files.flatMap((file, index) => {
    const lines = file.hunks.filter(({ status }) => isMiss(status)).map(({ range }) => range.start);
    return [...new Set(lines.length === 0 && isMiss(file.status) ? [1] : lines)].map((line) => ({
      file,
      index,
      line,
    }));
  });
  const editor = vscode.window.activeTextEditor;
  const here = {
    index: indexOf(coverage, editor?.document.uri),
    line: (editor?.selection.active.line ?? 0) + 1,
  };
  const inOrder = direction === 1 ? misses : misses.toReversed();
  const miss =
    inOrder.find(({ index, line }) => (index - here.index || line - here.line) * direction > 0) ?? inOrder[0];
  if (!miss) return void vscode.window.showInformationMessage('Nothing that gold changes is missed.');
  await openAt(coverage.uriOf(miss.file), miss.line);
  const noun = coverage.isResolved ? 'Difference' : 'Miss';
  vscode.window.setStatusBarMessage(`${noun} ${misses.indexOf(miss) + 1} of ${misses.length}`, 3000);
}

/** Gold on the left, and on the right the attempt, which can be edited there. */
function sidesOf(
  { goldDocuments, session }: Coverage,
  { path, gold, attempt }: MarkedFile,
): (vscode.Uri | undefined)[] {
  return [
    gold === undefined ? undefined : goldDocuments.uriOf(path),
    attempt === undefined ? undefined : session.uriOf(path),
  ];
}

async function compareAll(coverage: Coverage): Promise<void> {
  const differing = coverage.filesByUrgency.filter(({ gold, attempt }) => gold !== attempt);
  if (differing.length === 0)
    return void vscode.window.showInformationMessage('The attempt is the same as gold.');
  const resources = differing.map((file) => [coverage.session.uriOf(file.path), ...sidesOf(coverage, file)]);
  await vscode.commands.executeCommand('workbench.action.focusFirstEditorGroup');
  await vscode.commands.executeCommand('vscode.changes', 'Gold (−) ↔ Attempt (+)', resources);
}

async function compareFile(coverage: Coverage, uri: vscode.Uri | undefined, line?: number): Promise<void> {
  const file = coverage.files[indexOf(coverage, uri)];
  if (!file)
    return void vscode.window.showInformationMessage('Neither gold nor the attempt changes this file.');
  const [gold, attempt] = sidesOf(coverage, file);
  if (!gold || !attempt) return openAt(coverage.uriOf(file), 1);
  const selection = line === undefined ? undefined : new vscode.Range(line, 0, line, 0);
  const title = `${posix.basename(file.path)} (Gold ↔ Attempt)`;
  await vscode.commands.executeCommand('vscode.diff', gold, attempt, title, {
    selection,
    viewColumn: vscode.ViewColumn.One,
  });
}
