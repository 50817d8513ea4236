import * as vscode from 'vscode';
import type { AttemptWindow } from '../../../src/editor/attempt-window';

export async function attemptWindow(): Promise<AttemptWindow> {
  return vscode.extensions.getExtension('benchside.benchside').activate();
}

export function next<T>(event: vscode.Event<T>): Promise<T> {
  return new Promise((resolve) => {
    const listener = event((value) => {
      listener.dispose();
      resolve(value);
    });
  });
}

/** Resolves once the page has dealt with all that was sent to it. */
export async function pageCaughtUp(): Promise<void> {
  await vscode.commands.executeCommand('noop');
}
