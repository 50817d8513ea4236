import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { eventually } from '../support/eventually';

const run = vscode.commands.executeCommand;

/** It comes before the other files, which reveal gold, and leaves the attempt as it found it. */
describe('recording a person', () => {
  let window, activity, editor;
  const steps = () => activity.steps.map(({ tool, command }) => `${tool} ${command}`);
  const stepBy = (tool) => eventually(() => activity.steps.findLast((step) => step.tool === tool) ?? false);
  const setRecording = (value) =>
    vscode.workspace.getConfiguration('benchside').update('recordActivity', value, true);
  before(async () => {
    window = await vscode.extensions.getExtension('benchside.benchside').activate();
    activity = window.coverage.activity;
    // The window lays itself out first, which moves the focus.
    await eventually(() =>
      vscode.window.tabGroups.all.some(({ tabs }) => tabs.some(({ input }) => input?.viewType)),
    );
  });
  after(async () => {
    await run('workbench.action.closeEditorsInGroup');
    await setRecording(undefined);
    rmSync(window.session.attempt.file('activity'), { recursive: true });
    await activity.refresh();
  });

  it('takes what is on screen, and not what is folded', async () => {
    await setRecording(false);
    editor = await vscode.window.showTextDocument(window.session.uriOf('pantry/storage.py'), {
      viewColumn: 1,
    });
    await eventually(async () => {
      await run('editor.fold', { selectionLines: [8] });
      return editor.visibleRanges.length > 1;
    });
    await delay(1200);
    await activity.refresh();
    assert.deepEqual(steps(), []);

    await setRecording(undefined);
    const { reads } = await stepBy('view');
    assert.deepEqual([reads[0].start, reads[0].end, reads[1].start > 11], [1, 9, true]);
    assert.match(reads[0].lines.at(-1), /^def encode_ingredient/);
    await run('editor.unfoldAll');
  });

  it('takes a save with its lines, and files that are made, renamed and deleted', async () => {
    for (const change of [
      (edit) => edit.insert(new vscode.Position(1, 0), '# new\n'),
      (edit) => edit.delete(new vscode.Range(1, 0, 2, 0)),
    ]) {
      await editor.edit(change);
      await editor.document.save();
    }
    const [folder, moved] = ['scratch', 'moved'].map((path) => window.session.uriOf(path));
    for (const change of [
      (edit) => edit.createFile(vscode.Uri.joinPath(folder, 'a.py')),
      (edit) => edit.renameFile(folder, moved),
      (edit) => edit.deleteFile(moved, { recursive: true }),
    ]) {
      const [edit, count] = [new vscode.WorkspaceEdit(), steps().length];
      change(edit);
      await vscode.workspace.applyEdit(edit);
      await eventually(() => steps().length > count);
    }
    const edits = () => activity.steps.flatMap((step) => step.edits);
    await eventually(() =>
      assert.deepEqual(
        edits().map(({ kind, path }) => `${kind} ${path}`),
        [
          ...['change pantry/storage.py', 'change pantry/storage.py'],
          ...['write scratch/a.py', 'delete scratch/a.py', 'write moved/a.py', 'delete moved/a.py'],
        ],
      ),
    );
    assert.deepEqual(edits()[0].replacements, [{ before: '', after: '# new\n', start: 2, end: 1 }]);
  });

  it("takes the container terminal's commands", async () => {
    await run('benchside.openTerminal');
    const terminal = await eventually(
      () => vscode.window.terminals.find(({ name }) => name === 'container') ?? false,
    );
    try {
      terminal.sendText('head -n 2 pantry/units.py');
      const { command, reads } = await stepBy('shell');
      assert.deepEqual(
        [command, reads[0].path, reads[0].lines.length],
        ['head -n 2 pantry/units.py', 'pantry/units.py', 2],
      );
    } finally {
      terminal.dispose();
      await run('workbench.action.closePanel');
      await vscode.window.showTextDocument(editor.document, { viewColumn: 1 });
    }
  });
});
