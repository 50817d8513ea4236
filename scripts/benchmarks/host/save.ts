import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { warmRecord } from '../../../src/attempt/warm';
import { demultiplex } from '../../../src/sandbox/docker/frames';
import { dockerAt } from '../../../test/rig/images';
import { eventually } from '../../../test/support/eventually';
import { attemptWindow, next, pageCaughtUp } from './attempt-window';

export interface Order {
  /** The file to edit. */
  readonly path: string;
  /** The bare runner's command, and what it prints when all has passed. */
  readonly argv: string[];
  readonly success: string;
  readonly rounds: number;
}

/** Between two measurements, so that neither pays for what the other left running. */
const REST_MS = 700;

/** The seconds of each round, for a continuous run and for the bare runner in its container. */
export async function save({ path, argv, success, rounds }: Order) {
  const window = await attemptWindow();
  const { session, quick } = window;
  await session.connection.connect();
  await session.attempt.recordTestsShown();
  await vscode.commands.executeCommand('benchside.runTests');
  await eventually(() => quick.profile !== undefined);
  const editor = await vscode.window.showTextDocument(session.uriOf(path));
  const watching = new vscode.CancellationTokenSource();
  const first = next(quick.onDidFinish);
  await quick.profile.runHandler(
    new vscode.TestRunRequest(undefined, undefined, quick.profile, true),
    watching.token,
  );
  const count = (await first).tests.length;
  const { container } = JSON.parse(await readFile(warmRecord(session.attempt.paths), 'utf8'));

  async function ours(round: number): Promise<number> {
    await editor.edit((edit) =>
      edit.insert(new vscode.Position(editor.document.lineCount, 0), `# ${round}\n`),
    );
    await delay(REST_MS);
    const saved = next(vscode.workspace.onDidSaveTextDocument).then(() => performance.now());
    const [finished, ended] = [next(quick.onDidFinish), nextRunEnd(window.tests.controller)];
    await editor.document.save();
    await ended;
    await pageCaughtUp();
    const seconds = (performance.now() - (await saved)) / 1000;
    assert.equal((await finished).tests.filter(({ status }) => status === 'passed').length, count);
    assert.equal(await inContainer(container, ['tail', '-n1', path]), `# ${round}\n`);
    return seconds;
  }

  async function bare(): Promise<number> {
    await delay(REST_MS);
    const started = performance.now();
    const printed = await inContainer(container, argv);
    assert.ok(printed.includes(success), printed);
    return (performance.now() - started) / 1000;
  }

  const seconds = { ours: [], bare: [] };
  for (let round = 0; round < rounds; round++) {
    seconds.ours.push(await ours(round));
    seconds.bare.push(await bare());
  }
  watching.cancel();
  return seconds;
}

/** The editor has no event for it. */
function nextRunEnd(controller: vscode.TestController): Promise<void> {
  const { createTestRun } = controller;
  return new Promise((resolve) => {
    controller.createTestRun = (...args) => {
      controller.createTestRun = createTestRun;
      const run = createTestRun(...args);
      const { end } = run;
      run.end = () => resolve(end());
      return run;
    };
  });
}

/** One exec, by the engine's API alone. */
async function inContainer(id: string, argv: string[]): Promise<string> {
  const options = { Cmd: argv, WorkingDir: '/testbed', AttachStdout: true, AttachStderr: true };
  const exec = await dockerAt().getContainer(id).exec(options);
  let printed = '';
  for await (const { data } of demultiplex(await exec.start({}))) printed += data;
  return printed;
}
