import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import * as vscode from 'vscode';
import { eventually } from '../support/eventually';

const run = (name, ...args) => vscode.commands.executeCommand(`benchside.${name}`, ...args);

/** The steps build on one another, as a user's would. */
describe("a window on the sample's flawed patch", () => {
  let window, storage;
  before(async () => {
    window = await vscode.extensions.getExtension('benchside.benchside').activate();
    storage = window.session.uriOf('pantry/storage.py');
  });
  const status = (pattern) => eventually(() => assert.match(window.statusBar.verdict.text, pattern));
  const inContainer = async (text) => {
    const { work } = await window.session.connection.connect();
    // As the terminal does. An idle window polls so seldom that a busy machine would miss the change.
    window.session.connection.noteActivity();
    return String((await work.sandbox.exec(['sh', '-c', text])).stdout);
  };
  const testItem = (...ids) =>
    ids.reduce((parent, id) => parent.children.get(id), { children: window.tests.controller.items });
  const badge = (path) => window.badges.provideFileDecoration(window.session.uriOf(path))?.badge;
  const lenses = async () =>
    (await vscode.commands.executeCommand('vscode.executeCodeLensProvider', storage)).map(
      ({ range, command }) => `${range.start.line + 1} ${command.title.split('\u00a0')[1]}`,
    );
  const cursor = () => {
    const { document, selection } = vscode.window.activeTextEditor;
    return `${document.uri.path.split('/').at(-1)}:${selection.active.line + 1}`;
  };

  it('has the attempt, with files that the editor can search', async () => {
    assert.equal(window.session.attempt.id, process.env.BENCHSIDE_TEST_ATTEMPT);
    assert.deepEqual((await vscode.workspace.findFiles('**/storage.py')).map(String), [String(storage)]);
  });

  it('offers every command of its manifest', async () => {
    const { commands } = vscode.extensions.getExtension('benchside.benchside').packageJSON.contributes;
    const registered = await vscode.commands.getCommands();
    assert.deepEqual(
      commands.filter(({ command }) => !registered.includes(command)),
      [],
    );
  });

  it('gives nothing away before a score', async () => {
    await status(/Score$/);
    assert.deepEqual(
      [...window.tests.controller.items].map(([, item]) => item.children.size),
      [0],
    );
    assert.deepEqual(
      [badge('pantry/storage.py'), await window.session.attempt.isGoldRevealed()],
      [undefined, false],
    );
  });

  it('scores, and shows tests by group, file and class, on their lines in a read-only document', async () => {
    await run('score');
    await status(/Unresolved · F2P 4\/6 · P2P 10\/10$/);
    const { uri, range } = testItem(
      'failToPass',
      'tests/test_storage.py',
      'TestRanges',
      'test_saves_both_ends',
    );
    assert.equal(uri.scheme, 'benchside-test');
    assert.match(
      (await vscode.workspace.openTextDocument(uri)).lineAt(range.start).text,
      /def test_saves_both_ends/,
    );
    assert.doesNotMatch(
      readFileSync(window.session.uriOf('tests/test_storage.py').fsPath, 'utf8'),
      /TestRanges/,
    );
  });

  it('opens a test that the workspace has from the workspace', () => {
    assert.equal(
      String(testItem('passToPass', 'tests/test_parsing.py').uri),
      String(window.session.uriOf('tests/test_parsing.py')),
    );
  });

  it('goes to the failing line', async () => {
    await run('showFailure');
    const { document, selection } = vscode.window.activeTextEditor;
    assert.match(document.lineAt(selection.active).text, /assert garlic/);
  });

  it('reveals gold, records that, and puts the miss first', async () => {
    await run('revealGold');
    assert.equal(await window.session.attempt.isGoldRevealed(), true);
    assert.deepEqual(
      ['storage', 'parsing', 'units', 'recipe'].map((name) => badge(`pantry/${name}.py`)),
      ['○', '✓', '+', undefined],
    );
    const [first] = window.tree.getChildren();
    assert.deepEqual(
      [first.label, ...first.children.map(({ label }) => label)],
      ['storage.py', '+ from .ranges import Range', 'encode_ingredient', 'decode_ingredient'],
    );
  });

  it('steps through the misses, and wraps round', async () => {
    const visited = [];
    for (const step of ['nextMiss', 'nextMiss', 'nextMiss', 'nextMiss', 'previousMiss']) {
      await run(step);
      visited.push(cursor());
    }
    assert.deepEqual(
      visited,
      [5, 10, 15, 5, 15].map((line) => `storage.py:${line}`),
    );
  });

  it("shows gold's change on hover", async () => {
    const hovers = await vscode.commands.executeCommand(
      'vscode.executeHoverProvider',
      storage,
      new vscode.Position(14, 8),
    );
    assert.match(
      hovers.map(({ contents }) => contents[0].value).join(),
      /missed[^]*\+ +if isinstance\(amount, dict\)/,
    );
  });

  it('follows an unsaved edit, and marks the score stale until the edit is undone', async () => {
    assert.deepEqual((await lenses()).slice(1), [
      '9 missed: gold changes encode_ingredient',
      '14 missed: gold changes decode_ingredient',
    ]);
    const editor = await vscode.window.showTextDocument(storage);
    await editor.edit((edit) => edit.insert(new vscode.Position(9, 0), '    pass\n    pass\n'));
    await status(/\(stale\)$/);
    await eventually(async () =>
      assert.deepEqual((await lenses()).slice(1), [
        '9 modified: gold changes encode_ingredient',
        '16 missed: gold changes decode_ingredient',
      ]),
    );
    assert.equal(badge('pantry/storage.py'), '◐');
    await vscode.commands.executeCommand('workbench.action.files.revert');
    await status(/10\/10$/);
  });

  it('brings in a change made in the container, and opens from gold a file that the attempt lacks', async () => {
    await inContainer('mv pantry/ranges.py /tmp');
    const node = await eventually(() => {
      const found = window.tree.getChildren().find(({ label }) => label === 'ranges.py');
      assert.match(found.description, /^missed, new/);
      return found;
    });
    assert.match((await vscode.workspace.openTextDocument(node.uri)).getText(), /class Range/);
    await inContainer('mv /tmp/ranges.py pantry');
    await eventually(() => assert.equal(badge('pantry/ranges.py'), '✓'));
  });

  it("has gold's side of a file that is first edited after the reveal", async () => {
    await inContainer('echo "# note" >>pantry/recipe.py');
    await eventually(() => badge('pantry/recipe.py') === '+');
    const gold = await vscode.workspace.openTextDocument(
      window.coverage.goldDocuments.uriOf('pantry/recipe.py'),
    );
    assert.equal(`${gold.getText()}# note\n`, await inContainer('cat pantry/recipe.py'));
  });

  it('survives the loss of its container, and resolves once the miss is fixed in another way', async () => {
    await (await window.session.connection.connect()).work.sandbox.remove();
    const gold = await vscode.workspace.openTextDocument(
      window.coverage.goldDocuments.uriOf('pantry/storage.py'),
    );
    const editor = await vscode.window.showTextDocument(storage);
    const fixed = gold.getText().replace('from .ranges import Range\n', '') + '\nfrom .ranges import Range\n';
    await editor.edit((edit) => edit.replace(new vscode.Range(0, 0, editor.document.lineCount, 0), fixed));
    await run('score');
    await status(/Resolved · F2P 6\/6 · P2P 10\/10$/);
    assert.equal(await inContainer('cat pantry/storage.py'), fixed);
    assert.equal(window.coverage.label('missed'), 'different fix');
  });

  it('hides gold again', async () => {
    await run('hideGold');
    assert.deepEqual(
      [badge('pantry/units.py'), window.tree.getChildren(), await lenses()],
      [undefined, [], []],
    );
  });
});
