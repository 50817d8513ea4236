import { homedir } from 'node:os';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Attempt } from '../attempt/attempt';
import {
  DEFAULT_MODEL,
  exportPatch,
  exportPredictions,
  jsonLines,
  takesPredictions,
} from '../attempt/export';
import type { Job } from '../model/job';
import { unlinked } from './text';

const FORMATS = [
  { label: 'Patch', description: 'for git apply', extension: 'patch' },
  { label: 'Prediction', description: 'for the official harness', extension: 'jsonl' },
] as const;

/** Asks in which form and where. Each step lets the user back out. */
export async function exportAttempt(attempt: Attempt, job: Job): Promise<void> {
  const title = `Export ${attempt.id}`;
  const format = takesPredictions(await attempt.task())
    ? await vscode.window.showQuickPick(FORMATS, { title })
    : FORMATS[0];
  if (!format) return;
  const content =
    format.label === 'Patch'
      ? await exportPatch(attempt, job)
      : jsonLines(await exportPredictions([attempt], DEFAULT_MODEL, job));
  // Not in the workspace, where the file would join the patch.
  const defaultUri = vscode.Uri.file(join(homedir(), `${attempt.id}.${format.extension}`));
  const uri = await vscode.window.showSaveDialog({ title, defaultUri });
  if (!uri) return;
  await vscode.workspace.fs.writeFile(uri, content);
  void vscode.window
    .showInformationMessage(unlinked(`Exported to ${uri.fsPath}.`), 'Open')
    .then((choice) => choice && vscode.window.showTextDocument(uri));
}
