import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { scoreHistory } from '../../src/scoring/history';
import { eventually } from '../support/eventually';

const run = (name) => vscode.commands.executeCommand(`benchside.${name}`);

/** It leaves the files as it found them, and gold hidden. */
describe('explaining a failure in a window', () => {
  const reported = [];
  let window, storage, original, history, wasStale;
  async function rewrite(text) {
    const edit = new vscode.WorkspaceEdit();
    edit.replace(storage.uri, new vscode.Range(0, 0, storage.lineCount, 0), text);
    await vscode.workspace.applyEdit(edit);
  }
  const lenses = async () =>
    (await vscode.commands.executeCommand('vscode.executeCodeLensProvider', storage.uri))
      .map(
        ({ range, command }) =>
          `${storage.lineAt(range.start.line).text} ${command.title.split('\u00a0')[1]}`,
      )
      .filter((lens) => /needed|reached/.test(lens));

  before(async () => {
    window = await vscode.extensions.getExtension('benchside.benchside').activate();
    storage = await vscode.workspace.openTextDocument(window.session.uriOf('pantry/storage.py'));
    [original, history] = [storage.getText(), await scoreHistory(window.session.attempt)];
    wasStale = window.scores.isStale;
    await run('revealGold');
    const gold = window.coverage.files.find(({ path }) => path === 'pantry/storage.py').gold;
    await rewrite(gold.replace('isinstance(amount, dict)', 'isinstance(amount, list)'));
    window.testLinks.onDidReport((messages) => reported.push(...messages));
  });
  after(async () => {
    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
    await rewrite(original);
    await storage.save();
    await run('hideGold');
    await eventually(() => wasStale || !window.scores.isStale);
  });

  it('saves, finds the function, and marks it on the code and on the failure, with no new score', async () => {
    await run('explainFailure');
    assert.match(
      window.explanations.current.summary,
      /^Your patch plus gold's `decode_ingredient` resolves; /,
    );
    assert.deepEqual(await lenses(), [
      'def decode_ingredient(saved): needed',
      'def decode_ingredient(saved): reached by 1 failing test',
    ]);
    const [links, failure] = reported;
    assert.match(links.message, /^Reaches decode_ingredient \(needed\)\n/);
    assert.match(failure.message, /TypeError/);
    assert.match(links.location.uri.toString(), /^benchside-test:.*test_storage\.py$/);
    assert.deepEqual(await scoreHistory(window.session.attempt), history);
  });

  it('shows the needed change as a diff', async () => {
    await run('showNeededChange');
    const { original: left, modified } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
    assert.equal(left.toString(), storage.uri.toString());
    assert.equal(
      (await vscode.workspace.openTextDocument(modified)).getText(),
      storage.getText().replace('(amount, list)', '(amount, dict)'),
    );
  });

  it('takes the marks away on an edit, until it is undone', async () => {
    const explained = storage.getText();
    await rewrite(`# note\n${explained}`);
    await eventually(async () =>
      assert.deepEqual([window.explanations.current, await lenses()], [undefined, []]),
    );
    await rewrite(explained);
    await storage.save();
    await eventually(async () => (await lenses()).length === 2);
  });
});
