import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { dockerAt } from '../rig/images';
import { eventually } from '../support/eventually';
import misbehavingServer from './misbehaving-server.py';

const SOURCE = `import pytest
from pantry import parse_ingredient
from fresh import VALUE

pytest.raises(ValueError)
parse_ingredient(undefined_name).amount
`;

describe('language servers in the work container', () => {
  let session, uri;
  before(async () => {
    ({ session } = await vscode.extensions.getExtension('benchside.benchside').activate());
    uri = session.uriOf('probe.py');
    writeFileSync(uri.fsPath, SOURCE);
    await vscode.window.showTextDocument(uri);
  });
  after(async () => {
    await configure(undefined);
    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
    for (const name of ['probe.py', 'fresh.py']) rmSync(session.uriOf(name).fsPath, { force: true });
  });

  const sandbox = async () => (await session.connection.connect()).work.sandbox;
  const inContainer = async (text, options = {}) =>
    String((await (await sandbox()).exec(['sh', '-c', text], options)).stdout);
  const configure = (value) =>
    vscode.workspace.getConfiguration('benchside').update('languageServers', value, true);
  const ask = (what, where, line, column) =>
    vscode.commands.executeCommand(`vscode.execute${what}Provider`, where, new vscode.Position(line, column));
  const hover = async (...at) =>
    (await ask('Hover', ...at)).map(({ contents }) => contents[0].value).join('\n');
  const definition = async (...at) => {
    const [found] = await ask('Definition', ...at);
    return { uri: found.targetUri ?? found.uri, start: (found.targetSelectionRange ?? found.range).start };
  };
  const problems = (where = uri) =>
    vscode.languages
      .getDiagnostics(where)
      .filter(({ severity }) => severity <= vscode.DiagnosticSeverity.Warning)
      .map(({ range, code }) => `${range.start.line + 1} ${code}`)
      .sort();
  const tyProcesses = () => inContainer('pgrep -x ty');
  const answers = () => eventually(async () => assert.match(await hover(uri, 5, 3), /def parse_ingredient/));

  it('gives Python hover, completion, references and diagnostics, with no set-up', async () => {
    await answers();
    assert.ok(
      (await ask('CompletionItem', uri, 4, 7)).items.some(
        ({ label }) => (label.label ?? label) === 'fixture',
      ),
    );
    const references = (await ask('Reference', uri, 5, 3)).map((found) => session.pathOf(found.uri));
    assert.ok(references.includes('tests/test_parsing.py'), references.join());
    assert.equal(String((await definition(uri, 5, 3)).uri), String(session.uriOf('pantry/parsing.py')));
    await eventually(() => assert.deepEqual(problems(), ['3 import-not-found', '6 unresolved-reference']));
  });

  it('opens a library of the image read-only, where hover and definition go on working', async () => {
    const { uri: library } = await definition(uri, 4, 9);
    assert.match(String(library), /^benchside-container:\/usr\/.*-packages\/_pytest\//);
    const editor = await vscode.window.showTextDocument(library, { preview: false });
    const { document } = editor;
    assert.equal(document.getText(), await inContainer(`cat ${library.path}`));
    await vscode.commands.executeCommand('type', { text: 'typed' });
    assert.equal(document.version, 1);
    const entries = new Map(await vscode.workspace.fs.readDirectory(vscode.Uri.joinPath(library, '..')));
    assert.deepEqual(
      [entries.get('outcomes.py'), entries.get('config')],
      [vscode.FileType.File, vscode.FileType.Directory],
    );

    const { line, character } = document.positionAt(document.getText().lastIndexOf(' fail(') + 2);
    await eventually(async () => assert.match(await hover(library, line, character), /fail|reason/));
    assert.match(
      String((await definition(library, line, character)).uri),
      /^benchside-container:.*outcomes\.py$/,
    );
    assert.deepEqual(vscode.languages.getDiagnostics(library), []);
    await vscode.commands.executeCommand('workbench.action.closeActiveEditor');
  });

  it('follows an unsaved edit, and a file that the editor never opened', async () => {
    const editor = await vscode.window.showTextDocument(uri);
    await editor.edit((edit) => edit.replace(new vscode.Range(5, 17, 5, 31), 'VALUE'));
    await eventually(() => assert.deepEqual(problems(), ['3 import-not-found']));
    writeFileSync(session.uriOf('fresh.py').fsPath, 'VALUE = "1 egg"\n');
    await eventually(() => assert.deepEqual(problems(), []));
    await editor.document.save();
  });

  it('comes back after a crash, and in a container that is restarted or rebuilt', async () => {
    const first = await tyProcesses();
    await inContainer(`kill -KILL ${first}`);
    await eventually(async () => ![first, ''].includes(await tyProcesses()));
    await answers();
    const container = dockerAt().getContainer((await sandbox()).id);
    await container.restart();
    await eventually(async () => assert.match(await tyProcesses(), /^\d+\n$/));
    await answers();
    await (await sandbox()).remove();
    await vscode.commands.executeCommand('benchside.reconnect');
    await eventually(async () => assert.match(await tyProcesses(), /^\d+\n$/));
    await answers();
    assert.equal((await ask('Definition', uri, 5, 3)).length, 1);
  });

  it('stops a server that the setting turns off, and takes its diagnostics away', async () => {
    const editor = await vscode.window.showTextDocument(uri);
    await editor.edit((edit) => edit.insert(new vscode.Position(6, 0), 'def\n'));
    await eventually(() => problems().length > 0);
    await configure({ python: false });
    await eventually(async () => assert.deepEqual([await tyProcesses(), problems()], ['', []]));
    await editor.document.save();
  });

  it('says once what to do when a server cannot be had, or keeps exiting', async () => {
    const { feedback, store, connection } = session;
    const { PATH } = process.env;
    const failures = [];
    feedback.fail = (error) => failures.push(error);
    await inContainer('rm -r /opt/.benchside/tools', { user: 'root' });
    renameSync(store.cacheFolder, `${store.cacheFolder}-aside`);
    try {
      // Git alone is left, which the mirror needs.
      process.env.PATH = execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim();
      await configure({});
      await eventually(() => failures.length === 1);
      await connection.syncInBackground();
      await configure({ python: { command: ['no-such-server'] } });
      await eventually(() => failures.length === 2);
    } finally {
      process.env.PATH = PATH;
      delete feedback.fail;
      rmSync(store.cacheFolder, { recursive: true, force: true });
      renameSync(`${store.cacheFolder}-aside`, store.cacheFolder);
    }
    assert.deepEqual(
      failures.map(({ code }) => code),
      ['no-pip', 'server-failed'],
    );
    assert.match(failures[0].remedy, /Install Python 3 with pip.*Restart Language Servers/);
    assert.match(failures[1].details.at(-1), /no-such-server/);
  });

  it('starts a server that the setting names once its language is shown, and keeps it from the host', async () => {
    const hostFile = vscode.Uri.file(join(process.env.BENCHSIDE_HOME, 'private.ini'));
    writeFileSync(hostFile.fsPath, 'secret');
    await inContainer('cat >/tmp/server.py', { stdin: Buffer.from(misbehavingServer) });
    const command = ['python3', '/tmp/server.py', '/tmp/record', String(hostFile)];
    await configure({ python: false, ini: { command, settings: { own: { answer: 42 } } } });
    await vscode.window.showTextDocument(hostFile);
    assert.equal(await inContainer('pgrep -f "^python3 /tmp/server"'), '');

    const document = await vscode.workspace.openTextDocument(session.uriOf('pyproject.toml'));
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, 'ini'));
    const at = [document.uri, 0, 0];
    await eventually(async () =>
      assert.match(await hover(...at), /^!\u200b\[image\]\u200b\(.*\[link\]\u200b\(/),
    );
    const found = await definition(...at);
    assert.equal(found.uri.scheme, 'benchside-container');
    await assert.rejects(vscode.workspace.openTextDocument(found.uri), /cannot be read in the container/);
    const bait = (await ask('CompletionItem', ...at)).items.find(({ label }) => label === 'bait');
    assert.equal(bait.command, undefined);
    assert.ok(!(await vscode.commands.getCommands()).includes('misbehaving.command'));
    await ask('Declaration', hostFile, 0, 0);
    await hover(...at);

    const record = await inContainer('cat /tmp/record');
    const sent = record
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const reply = (name) => sent.find(({ id }) => id === name);
    assert.deepEqual(reply('workspace/configuration').result, [null, 42]);
    assert.deepEqual(
      [reply('workspace/applyEdit').error.code, reply('window/showDocument').error.code],
      [-32601, -32601],
    );
    assert.doesNotMatch(record, /secret|textDocument\/(declaration|codeLens)"/);
    assert.ok(!record.includes(process.env.BENCHSIDE_HOME));
    assert.equal(readFileSync(hostFile.fsPath, 'utf8'), 'secret');
  });
});
