import assert from 'node:assert/strict';
import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { newNote, saveNote } from '../../src/notes/store';
import { eventually } from '../support/eventually';

const run = (name, ...args) => vscode.commands.executeCommand(`benchside.${name}`, ...args);

/** It follows the files that score the attempt and run its tests. */
describe('a window that has been worked in', () => {
  let window, session;
  before(async () => {
    window = await vscode.extensions.getExtension('benchside.benchside').activate();
    session = window.session;
  });
  const threads = () => [...window.notes.threads.values()];
  const shows = (...expected) =>
    eventually(() =>
      assert.deepEqual(
        threads().map(
          ({ thread: { uri, range, label }, body }) =>
            `${uri.scheme} ${uri.path.split('/').at(-1)}:${range.start.line + 1} ${label}: ${body}`,
        ),
        expected,
      ),
    );
  const add = (uri, line, text) => {
    const thread = window.notes.controller.createCommentThread(
      uri,
      new vscode.Range(line - 1, 0, line - 1, 0),
      [],
    );
    return run('createNote', { thread, text });
  };

  it('has recorded its scores and quick runs as checks', () => {
    const checks = window.coverage.activity.steps.filter(({ tool }) => tool === 'test');
    const kinds = new Set(checks.map(({ command, check }) => `${command} ${check.passed}`));
    for (const kind of ['Score false', 'Score true', 'Quick run true']) assert.ok(kinds.has(kind), kind);
  });

  it('keeps a note on its line through edits, a rename and the loss of its file', async () => {
    const [uri, renamed] = ['noted.txt', 'renamed.txt'].map((path) => session.uriOf(path));
    writeFileSync(uri.fsPath, 'one\ntwo\nthree\nfour\n');
    await add(uri, 2, 'Why?');
    const editor = await vscode.window.showTextDocument(uri, { viewColumn: 1 });
    await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'zero\n'));
    await shows('file noted.txt:3 Note: Why?');
    await editor.document.save();
    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');

    writeFileSync(uri.fsPath, 'one\nthree\nfour\n');
    await shows('file noted.txt:2 Note (the line is gone. It was: two): Why?');
    writeFileSync(uri.fsPath, 'a\nb\none\ntwo\nthree\nfour\n');
    renameSync(uri.fsPath, renamed.fsPath);
    await shows('file renamed.txt:4 Note: Why?');
    rmSync(renamed.fsPath);
    await shows('benchside-note noted.txt:2 Note (the file is gone): Why?');
    assert.equal((await vscode.workspace.openTextDocument(threads()[0].thread.uri)).lineAt(1).text, 'two');
    await run('deleteNote', threads()[0]);
    assert.deepEqual([threads(), readdirSync(session.attempt.file('notes'))], [[], []]);
  });

  it('takes notes on hidden tests and on gold, and hides those on gold with it', async () => {
    await run('revealGold');
    await add(window.scores.locate({ path: 'tests/test_storage.py', line: 1 }).uri, 3, 'Test');
    await add(window.coverage.goldDocuments.uriOf('pantry/storage.py'), 6, 'Gold');
    const both = ['benchside-test test_storage.py:3 Note: Test', 'benchside-gold storage.py:6 Note: Gold'];
    await shows(...both);
    await run('hideGold');
    await shows(both[0]);
    await run('revealGold');
    await shows(...both);
    for (const thread of threads()) await run('deleteNote', thread);
    await run('hideGold');
  });

  it("shows another window's note, and its edit", async () => {
    const source = (await vscode.workspace.openTextDocument(session.uriOf('pantry/units.py'))).getText();
    const note = newNote({
      side: 'attempt',
      path: 'pantry/units.py',
      start: 2,
      end: 2,
      text: 'First',
      source,
    });
    await saveNote(session.attempt, note);
    await shows('file units.py:2 Note: First');
    await saveNote(session.attempt, { ...note, text: 'Second' });
    await shows('file units.py:2 Note: Second');
    await run('deleteNote', threads()[0]);
  });
});
