import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually } from '../support/eventually';

describe('hints in a window', () => {
  let window;
  before(async () => (window = await vscode.extensions.getExtension('benchside.benchside').activate()));
  after(() => vscode.commands.executeCommand('workbench.action.closeActiveEditor'));
  const tab = (label) =>
    eventually(() => assert.match(vscode.window.tabGroups.activeTabGroup.activeTab.label, label));
  const textAt = async (path) =>
    (await vscode.workspace.openTextDocument(vscode.Uri.from({ scheme: 'benchside-hint', path }))).getText();

  it('are previewed once taken, and never taken by opening an address', async () => {
    const { attempt } = window.session;
    await window.hints.show(['signatures']);
    await tab(/Preview.* hint-signatures\.md/);

    assert.match(await textAt('/signatures/hint-signatures.md'), /^def parse_range\(low, high\):$/m);
    assert.equal(await textAt('/files/hint-files.md'), '');
    assert.deepEqual(await attempt.hints(), ['signatures']);

    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
    await vscode.commands.executeCommand('benchside.showHints');
    await tab(/Preview.* hint-signatures\.md/);
  });
});
