import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Attempt } from '../attempt/attempt';
import { createAttempt } from '../attempt/create';
import type { Store } from '../attempt/store';
import { findTask } from '../datasets/load';
import { sampleFolder } from '../datasets/sample';
import type { Task } from '../model/task';
import type { Feedback } from './feedback';
import { engineEndpoint, overrides } from './settings';
import { TaskPicker } from './task-picker';

/** The attempt whose window should carry on with the walkthrough, since opening it restarts the extension. */
export const WALKTHROUGH_KEY = 'walkthroughAttempt';

export function registerOpenTask(store: Store, feedback: Feedback, state: vscode.Memento): vscode.Disposable {
  const picker = new TaskPicker(store, feedback, state);
  const create = (task: Task, patch?: Buffer): Promise<Attempt> =>
    feedback.run(`Opening ${task.id}`, async (job) => {
      const engine = await store.connect(engineEndpoint());
      return (await createAttempt(store, engine, task, { patch, overrides: overrides() }, job)).attempt;
    });

  return vscode.Disposable.from(
    feedback.command('openTask', async () => {
      const task = await picker.pick();
      if (task) await openWindow(await create(task));
    }),
    feedback.command('openSample', async () => {
      const task = await feedback.run('Reading the sample', (job) =>
        findTask('sample', undefined, { cacheFolder: store.cacheFolder }, job),
      );
      const attempt = await create(task, await readFile(join(sampleFolder(), '..', 'flawed.patch')));
      await state.update(WALKTHROUGH_KEY, attempt.id);
      await openWindow(attempt);
    }),
  );
}

/** Takes over an empty window, and otherwise leaves the user's own alone. */
export async function openWindow(attempt: Attempt): Promise<void> {
  const forceNewWindow = (vscode.workspace.workspaceFolders?.length ?? 0) > 0;
  const options = forceNewWindow ? { forceNewWindow } : { forceReuseWindow: true };
  await vscode.commands.executeCommand(
    'vscode.openFolder',
    vscode.Uri.file(attempt.paths.workspaceFile),
    options,
  );
}
