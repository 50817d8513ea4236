import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Attempt } from '../attempt/attempt';
import type { Store } from '../attempt/store';

const RELOADED_KEY = 'reloadedForFolder';

export interface OpenAttempt {
  readonly attempt: Attempt;
  readonly folder: vscode.WorkspaceFolder;
}

/** The attempt that this window has open, if any. One that is open the wrong way is opened again. */
export async function findOpenAttempt(store: Store, state: vscode.Memento): Promise<OpenAttempt | undefined> {
  const { workspace, commands } = vscode;
  const opened = workspace.workspaceFolders?.[0]?.uri ?? workspace.workspaceFile;
  const attempt = opened && (await store.find(opened.fsPath));
  if (!attempt) return undefined;

  if (!workspace.workspaceFile) {
    // The bare folder lacks the settings that keep the terminal, and the task's code, off the host.
    const file = vscode.Uri.file(attempt.paths.workspaceFile);
    await commands.executeCommand('vscode.openFolder', file, { forceReuseWindow: true });
    return undefined;
  }

  // In a browser, the first load of a workspace file brings its folders late, and now and then not at all.
  if (!workspace.workspaceFolders?.length) await delay(2000);
  const [folder] = workspace.workspaceFolders ?? [];
  if (folder) return { attempt, folder };
  if (!state.get(RELOADED_KEY)) {
    await state.update(RELOADED_KEY, true);
    await commands.executeCommand('workbench.action.reloadWindow');
  }
  return undefined;
}
