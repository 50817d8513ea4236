import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { setActivityAside } from '../../src/attempt/activity';
import { appendEvent } from '../../src/attempt/activity-events';
import { goldUpdate } from '../../src/editor/activity/timeline-gold';
import { coverageOf } from '../../src/editor/gold/page-coverage';
import { CHECKOUT } from '../rig/tools';
import { eventually } from '../support/eventually';
import { bash, sampleCalls, sampleTrajectory } from '../tasks/sample-trajectory';

const run = (name, ...args) => vscode.commands.executeCommand(`benchside.${name}`, ...args);
const BASE = readFileSync(join(CHECKOUT, 'media/sample/task/environment/pantry/pantry/storage.py'), 'utf8');

/** The steps build on one another. The timeline's page is tested in the browser. */
describe('a window on an attempt with steps', () => {
  let window, storage, found;
  before(async () => {
    window = await vscode.extensions.getExtension('benchside.benchside').activate();
    storage = window.session.uriOf('pantry/storage.py');
    found = readFileSync(storage.fsPath);
    await rewrite(BASE);
    await run('hideGold');
    await setActivityAside(window.session.attempt);
  });
  after(async () => {
    await rewrite(String(found));
    await setActivityAside(window.session.attempt);
    await window.activity.refresh();
  });
  async function rewrite(text) {
    writeFileSync(storage.fsPath, text);
    await eventually(async () => (await vscode.workspace.openTextDocument(storage)).getText() === text);
  }
  const importing = (calls) => run('importTrajectory', vscode.Uri.file(sampleTrajectory(calls)));
  const shaded = async () =>
    (await window.readLines.rangesIn(await vscode.workspace.openTextDocument(storage))).map(
      ({ start, end, step }) => `${start}-${end} at ${step}`,
    );
  const badge = () => window.badges.provideFileDecoration(storage);
  const lenses = async () =>
    (await vscode.commands.executeCommand('vscode.executeCodeLensProvider', storage))
      .map(({ command }) => command)
      .filter(({ title }) => /gold (adds|changes)|at step/.test(title));
  const node = () => window.tree.getChildren().find(({ label }) => label === 'storage.py');
  const landsOn = (line) =>
    eventually(() => {
      const editor = vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn === 1);
      assert.deepEqual([editor.document.uri.path, editor.selection.active.line + 1], [storage.path, line]);
    });

  it("follows the store, and shades a person's own reading only when asked", async () => {
    // Not through the log, which takes no view once an earlier test has revealed gold.
    const events = window.session.attempt.file('activity', 'events.jsonl');
    const lines = BASE.split('\n').slice(18, 20);
    await appendEvent(events, { kind: 'view', path: 'pantry/storage.py', start: 19, lines });
    await eventually(() =>
      window.activity.steps.some(({ command }) => command === 'pantry/storage.py:19-20'),
    );
    assert.deepEqual(await shaded(), []);
  });

  it("shades an agent's reading, and gives nothing of gold away", async () => {
    await importing();
    assert.deepEqual(await shaded(), ['9-11 at 8']);
    assert.deepEqual(goldUpdate(window.coverage), { type: 'gold', state: 'hidden', marks: [], recall: [] });
    await run('toggleReadLines');
    assert.deepEqual(await shaded(), []);
    await run('toggleReadLines');
  });

  it('tells read from seen and missed, in the Explorer, the tree and the lenses', async () => {
    await run('revealGold');
    await eventually(() => assert.equal(badge().badge, '◉'));
    assert.match(badge().tooltip, /read at step 8/);
    assert.deepEqual(
      [node(), ...node().children].map(({ iconPath, description }) => `${iconPath.id}: ${description}`),
      [
        'eye: read at step 8 · pantry',
        'circle-large-outline: missed · line 5',
        'eye: read at step 8',
        'search: seen at step 3',
      ],
    );
    assert.deepEqual(
      (await lenses()).map(({ title }) => title.split('\u00a0').at(-1)),
      [
        'missed: gold adds lines here',
        'gold changes this',
        'read at step 8',
        'gold changes this',
        'seen at step 3',
      ],
    );
  });

  it('leads from a lens, a file, the tree and a hover to the step, and to its lines in that file', async () => {
    const { command, arguments: args } = (await lenses()).at(-1);
    await vscode.commands.executeCommand(command, ...args);
    await landsOn(15);
    await run('showStep', storage);
    await landsOn(9);
    await run('showStep', node().children.at(-1));
    await landsOn(15);

    const hovers = await vscode.commands.executeCommand(
      'vscode.executeHoverProvider',
      storage,
      new vscode.Position(9, 4),
    );
    const [, query] = /command:benchside.showStep\?(\S+)/.exec(
      hovers.map(({ contents }) => contents[0].value).join(),
    );
    await run('showStep', ...JSON.parse(decodeURIComponent(query)));
    await landsOn(9);
    assert.equal(window.timeline.selected.step, 8);
  });

  it('takes another run in place of the first, and keeps it when given a file that is none', async () => {
    await importing([bash('ls pantry/*.py', 'pantry/storage.py')]);
    await eventually(() => assert.equal(badge().badge, '◎'));
    await run('importTrajectory', storage);
    assert.equal(window.activity.steps.length, 1);
    await importing(sampleCalls().slice(0, 1));
    await eventually(() => assert.equal(badge().badge, '○'));
  });

  it('lays no blame once the task is resolved in another way', async () => {
    await importing();
    const gold = window.coverage.files.find(({ path }) => path === 'pantry/storage.py').gold;
    const functions = gold
      .slice(gold.indexOf('def encode'), gold.indexOf('def dumps'))
      .replaceAll('_ingredient(', '(');
    await rewrite(
      `${BASE}\n\n${functions}from .ranges import Range\nencode_ingredient, decode_ingredient = encode, decode\n`,
    );
    await run('score');
    assert.equal(window.scores.shown.score.outcome, 'resolved');
    await eventually(() => assert.match(coverageOf(window.coverage).headline, /^A different fix/));
    const labels = [
      ...(await lenses()).map(({ title }) => title),
      ...node().children.map((each) => each.description),
    ];
    assert.match(labels.join('\n'), /different fix: gold changes encode_ingredient/);
    assert.doesNotMatch([...labels, badge().tooltip].join('\n'), /missed|not changed|not read/);
  });
});
