import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sampleFolder } from '../../src/datasets/sample';
import { startDocker } from '../rig/engine';
import { BUSYBOX_IMAGE, ensureBusyboxImage } from '../rig/images';
import { deleteAttempts } from '../rig/sample';
import { plainTask } from '../support/attempts';
import { commandLine, containersOf } from '../support/command';
import { tempFolder } from '../support/folders';

describe('the command', () => {
  const { home, run, json } = commandLine();
  let attempt, folder, container;
  before(async () => {
    ({ attempt, folder, container } = await json([
      'open',
      'sample',
      '--patch',
      join(sampleFolder(), '../flawed.patch'),
      '--no-editor',
    ]));
  });

  it("runs a command at the repository's root, and returns its status and streams", async () => {
    const result = await run(
      ['exec', folder, '-i', '--', 'sh', '-c', 'cat; pwd; echo "$1" >&2; exit 7', 'sh', '--json'],
      { input: 'in ' },
    );
    assert.deepEqual(result, { status: 7, stdout: 'in /workspace/pantry\n', stderr: '--json\n' });
  });

  it('stops a command whose reader has left', async () => {
    const onOutput = (_, child) => child.stdout.destroy();
    const { status } = await run(
      ['exec', attempt, '--', 'sh', '-c', 'echo begun >&2; while echo y; do sleep 0.1; done'],
      { onOutput },
    );
    assert.equal(status, 141);
  });

  it('scores the flawed patch as unresolved, with the cause of each failure, and leaves only the work container', async () => {
    const { status, outcome, failToPass, passToPass, tests } = await json(['score', attempt]);
    assert.deepEqual([status, outcome, passToPass.failed], [1, 'unresolved', []]);
    assert.deepEqual(
      failToPass.failed.map((id) => id.split('::').at(-1)),
      ['test_saves_both_ends', 'test_loads_a_saved_range'],
    );
    assert.ok(
      tests
        .find(({ id }) => id === failToPass.failed[1])
        .stack.some(({ path }) => path === 'pantry/storage.py'),
    );
    assert.deepEqual(await containersOf(home), [container]);
  });

  it('shows the missed module', async () => {
    assert.match(
      (await run(['review', attempt])).stdout,
      /^missed +pantry\/storage\.py\nmissed +encode_ingredient$/m,
    );
  });

  it('prints a submission that scores the same from a file, with or without an engine', async () => {
    const { stdout: patch } = await run(['diff', attempt]);
    const offline = await run(['diff', attempt], {
      env: { DOCKER_HOST: `unix://${join(tempFolder(), 'absent.sock')}` },
    });
    assert.equal(offline.stdout, patch);
    assert.equal(
      (await json(['score', 'sample', '--patch', '-'], { input: patch })).failToPass.failed.length,
      2,
    );
  });

  it('resolves with gold, and runs nothing with no patch', async () => {
    const [gold, empty] = [
      await json(['score', 'sample', '--gold']),
      await json(['score', 'sample', '--empty']),
    ];
    assert.deepEqual(
      [gold.status, gold.outcome, empty.status, empty.outcome],
      [0, 'resolved', 1, 'empty-patch'],
    );
  });

  it('warns of the lines that Git drops from a patch, when it is opened and when it is scored', async () => {
    const own = commandLine();
    const input = '--- /dev/null\n+++ b/x.txt\n@@ -0,0 +1,1 @@\n+kept\n+dropped\n';
    const opened = await own.run(['open', 'sample', '--patch', '-', '--no-editor'], { input });
    await deleteAttempts(own.home);
    assert.match(opened.stderr, /x\.txt is longer than its header says/);
    const { warnings } = await json(['score', 'sample', '--patch', '-'], { input });
    assert.ok(warnings.some(({ code }) => code === 'understated-hunk'));
  });

  it('removes its container when interrupted, and that of a killed run at the next clean', async () => {
    const slow = ['score', plainTask({ verifier: 'echo started; sleep 600' }), '--gold'];
    const send = (signal) => ({
      onOutput: (text, child) => text.includes('started') && !child.killed && child.kill(signal),
    });
    assert.equal((await json(slow, send('SIGINT'))).error.code, 'cancelled');
    assert.deepEqual(await containersOf(home), [container]);
    await run(slow, send('SIGKILL'));
    assert.equal((await json(['clean'])).removed.containers.length, 1);
    assert.deepEqual(await containersOf(home), [container]);
  });

  it('resets the attempt, then deletes it', async () => {
    assert.deepEqual(
      (await json(['reset', attempt])).attempts.map(({ id }) => id),
      [attempt],
    );
    assert.equal((await run(['diff', attempt])).stdout, '');
    assert.deepEqual((await json(['delete', attempt])).attempts, []);
    assert.deepEqual([existsSync(folder), await containersOf(home)], [false, []]);
    await run(['clean']);
  });
});

describe('the command, on an engine that fails', () => {
  let engine, command;
  before(async () => {
    engine = await startDocker();
    await ensureBusyboxImage(engine.host);
    command = commandLine({ DOCKER_HOST: engine.host });
  });
  after(() => engine.stop());

  it('says why an image could not be pulled, and keeps nothing', async () => {
    const task = plainTask({ toml: '[environment]\ndocker_image = "localhost:1/absent:1"' });
    const { status, error } = await command.json(['open', task, '--no-editor']);
    assert.equal(status, 2);
    assert.match(error.message, /localhost:1\/absent/);
    assert.ok(error.remedy);
    assert.deepEqual(
      [(await command.json(['attempts'])).attempts, await containersOf(command.home, engine.host)],
      [[], []],
    );
  });

  it('gives an error and no score when the engine dies mid-score, and has the work when it is back', async () => {
    const dockerfile = `FROM ${BUSYBOX_IMAGE}\nWORKDIR /repo\nRUN mkdir src && echo 'A = 1' >src/a.py\n`;
    const task = plainTask({ dockerfile, verifier: 'if [ -e /slow ]; then echo started; sleep 600; fi' });
    const { attempt, folder, container } = await command.json(['open', task, '--no-editor']);
    writeFileSync(join(folder, 'src/a.py'), 'A = 2\n');
    await command.run(['exec', attempt, '--', 'touch', '/slow']);

    let killed;
    const { status, error } = await command.json(['score', attempt], {
      onOutput: (text) => text.includes('started') && (killed ??= engine.kill()),
    });
    assert.deepEqual([status, error.code], [2, 'engine-lost']);
    assert.ok(error.remedy);
    await killed;
    await engine.restart();

    assert.equal((await command.json(['attempts'])).attempts[0].verdict, undefined);
    assert.equal((await command.run(['exec', attempt, '--', 'rm', '/slow'])).status, 0);
    assert.equal((await command.json(['score', attempt])).outcome, 'resolved');
    assert.deepEqual(await containersOf(command.home, engine.host), [container]);
  });
});
