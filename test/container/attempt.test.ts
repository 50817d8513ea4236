import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { TerminalCommands } from '../../src/attempt/activity-terminal';
import { clean, deleteAttempt, resetAttempt } from '../../src/attempt/lifecycle';
import { captureSubmission } from '../../src/attempt/submission';
import { sampleFolder } from '../../src/datasets/sample';
import { quietJob } from '../../src/model/job';
import { revealGold } from '../../src/review/attempt-gold';
import { scoreAttempt } from '../../src/scoring/attempt-score';
import { isCurrent, scoreHistory } from '../../src/scoring/history';
import { BASE_IMAGE, dockerAt } from '../rig/images';
import { attemptOpener, plainTask, REPOSITORY } from '../support/attempts';
import { containersOf } from '../support/command';
import { tempFolder, writeTree } from '../support/folders';
import { sh } from '../support/sandbox';

describe('an attempt', () => {
  const open = attemptOpener();
  const score = (bench, job = bench.job) => scoreAttempt(bench.engine, bench.work, {}, job);

  const tool =
    'mkdir -p /opt/env && printf "#!/bin/sh\\necho found-$((6 * 7))\\n" >/opt/env/tool && chmod +x /opt/env/tool';
  for (const [how, line] of Object.entries({
    '~/.bashrc, for interactive shells only': `RUN printf '[ -z "$PS1" ] && return\\nPATH=/opt/env:$PATH\\n' >~/.bashrc`,
    'ENV PATH, which /etc/profile resets': 'ENV PATH=/opt/env:$PATH',
  })) {
    it(`finds the same tools in the terminal and in commands, when the image sets them up in ${how}`, async () => {
      const bench = await open(
        plainTask({ dockerfile: `FROM ${BASE_IMAGE}\nWORKDIR /repo\nRUN ${tool}\n${line}\n` }),
      );
      let screen = '';
      const terminal = await bench.work.terminal({
        size: { columns: 80, rows: 24 },
        onOutput: (chunk) => (screen += chunk),
      });
      terminal.write('echo "$(tool) in $PWD"; exit\n');
      await terminal.exitCode;
      assert.match(screen, /found-42 in \/repo/);
      assert.equal(await bench.sh('tool'), 'found-42\n');
    });
  }

  it("tells the terminal's commands, with their folder, output and status, whatever the image's prompt does", async () => {
    const bashrc = `RUN echo 'HISTCONTROL=ignoreboth HISTTIMEFORMAT=%F PROMPT_COMMAND="was=\\$?"' >~/.bashrc`;
    const bench = await open(plainTask({ dockerfile: `${REPOSITORY}${bashrc}\n` }));
    const events = [];
    const commands = new TerminalCommands((event) => events.push(event));
    const terminal = await bench.work.terminal({
      size: { columns: 80, rows: 24 },
      env: commands.env,
      onOutput: (chunk) => commands.add(String(chunk)),
    });
    terminal.write(
      ' echo private\ncd src\ncat a.py\ncat a.py\n\n echo private\n(exit 3)\necho "$was\n$BENCHSIDE_MARKS"\nexit\n',
    );
    await terminal.exitCode;
    assert.deepEqual(
      events.map(({ command, cwd, output, exitCode }) => [command, cwd, output, exitCode]),
      [
        ['cd src', '/repo', '', 0],
        ['cat a.py', '/repo/src', 'A = 1\n', 0],
        ['cat a.py', '/repo/src', 'A = 1\n', 0],
        ['(exit 3)', '/repo/src', '', 3],
        ['echo "$was\n$BENCHSIDE_MARKS"', '/repo/src', '3\n\n', 0],
      ],
    );
  });

  it('resumes a stopped container, with what was installed in it', async () => {
    const bench = await open();
    await bench.sh('echo yes >/installed');
    await dockerAt().getContainer(bench.work.sandbox.id).stop({ t: 0 });
    await bench.reopen();
    assert.equal(await bench.sh('cat /installed'), 'yes\n');
  });

  it('rebuilds a deleted container from the mirror alone, even when the dataset is gone', async () => {
    const folder = plainTask();
    const bench = await open(folder);
    await bench.sh('echo "A = 2" >src/a.py; rm tracked.log');
    await bench.work.sandbox.remove();
    rmSync(folder, { recursive: true });
    bench.write({ 'offline.py': 'later\n' });
    await bench.reopen();
    assert.equal(await bench.sh('cat src/a.py offline.py; ls'), 'A = 2\nlater\nbuild\noffline.py\nsrc\n');
    assert.deepEqual(
      bench.warnings.map(({ code }) => code),
      ['container-rebuilt'],
    );
  });

  it('restores a deleted mirror from the container, and takes nothing from the container meanwhile', async () => {
    const bench = await open();
    await bench.sh('echo "A = 2" >src/a.py');
    rmSync(bench.attempt.paths.workspace, { recursive: true });
    bench.write({ 'open-tab.py': 'saved afterwards' });
    await assert.rejects(bench.work.sync(bench.job), { code: 'mirror-missing' });
    await bench.reopen();
    assert.deepEqual(await bench.submitted(), ['open-tab.py', 'src/a.py']);
    assert.equal(bench.text('src/a.py'), 'A = 2\n');
    assert.ok(existsSync(bench.attempt.paths.workspaceFile));
  });

  it('keeps a history, in which a score is stale after one byte changes and the next really runs', async () => {
    const bench = await open();
    const first = await score(bench);
    assert.ok(isCurrent(first.score, (await captureSubmission(bench.attempt)).patch));
    bench.write({ 'src/a.py': 'A = 2\n' });
    assert.ok(!isCurrent(first.score, (await captureSubmission(bench.attempt)).patch));
    await score(bench);
    assert.deepEqual(
      (await scoreHistory(bench.attempt)).map(({ number, score }) => [number, score.resolved]),
      [
        [1, false],
        [2, true],
      ],
    );
  });

  it('stops a cancelled score, records none, and leaves no container', async () => {
    const bench = await open(plainTask({ verifier: 'echo started; sleep 600' }));
    const before = await containersOf(bench.store.home);
    const cancellation = new AbortController();
    const job = quietJob({
      signal: cancellation.signal,
      output: (text) => text.includes('started') && cancellation.abort(),
    });
    await assert.rejects(score(bench, job), { name: 'AbortError' });
    assert.deepEqual([await containersOf(bench.store.home), await scoreHistory(bench.attempt)], [before, []]);
  });

  it('starts over on reset, keeping its scores and the discarded changes', async () => {
    const bench = await open();
    await score(bench);
    await sh(bench.work.sandbox, 'echo unsynced >new.py; touch /installed');
    bench.write({ '.gitignore': 'hidden\n', hidden: '' });
    const discarded = await resetAttempt(bench.engine, bench.attempt, bench.job);
    await bench.reopen();
    assert.deepEqual(await bench.submitted(), []);
    await bench.sh('test ! -e /installed');
    assert.match(readFileSync(discarded, 'utf8'), /\+unsynced/);
    assert.equal((await scoreHistory(bench.attempt)).length, 1);
  });

  it("keeps the container's changes on a reset, even when the mirror is gone", async () => {
    const bench = await open();
    await bench.sh('echo only-here >new.py');
    rmSync(bench.attempt.folder, { recursive: true });
    assert.match(
      readFileSync(await resetAttempt(bench.engine, bench.attempt, bench.job), 'utf8'),
      /\+only-here/,
    );
  });

  it('takes no change of its image for an edit', async () => {
    const bench = await open();
    appendFileSync(
      join(bench.attempt.paths.taskCopies, 'plain/environment/Dockerfile'),
      'RUN echo moved >src/a.py\n',
    );
    await bench.work.sandbox.remove();
    await bench.reopen();
    assert.deepEqual([await bench.submitted(), await bench.sh('cat src/a.py')], [[], 'A = 1\n']);
    assert.ok(bench.warnings.some(({ code }) => code === 'image-changed'));
  });

  it('scores the files as they were captured, whatever is saved meanwhile', async () => {
    const bench = await open();
    let saving;
    const save = () => {
      bench.write({ 'src/a.py': 'A = 2\n' });
      return bench.work.sync(bench.job);
    };
    const start = async (...args) => {
      await Promise.race([(saving ??= save()), delay(1500)]);
      return bench.engine.start(...args);
    };
    const { score } = await scoreAttempt(
      { start, reap: () => bench.engine.reap() },
      bench.work,
      {},
      bench.job,
    );
    await saving;
    assert.deepEqual([score.resolved, await bench.sh('cat src/a.py')], [false, 'A = 2\n']);
  });

  it("opens through a link to the task's folder, with a patch that also changes what is not mirrored", async () => {
    const link = join(tempFolder(), 'link');
    symlinkSync(plainTask({ dockerfile: `${REPOSITORY}RUN mkdir .vscode && echo old >.vscode/x\n` }), link);
    const change = (path, from, to) => `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;
    const bench = await open(link, {
      patch: Buffer.from(change('.vscode/x', 'old', 'new') + change('src/a.py', 'A = 1', 'A = 2')),
    });
    assert.match(bench.warnings[0].message, /\.vscode\/x are left out/);
    assert.equal((await score(bench)).score.resolved, true);
  });

  it('does not take a reference solution that failed for gold', async () => {
    const folder = plainTask();
    writeTree(folder, { 'solution/solve.sh': '#!/bin/sh\nexit 3\n' });
    const bench = await open(folder);
    await assert.rejects(
      revealGold(bench.attempt, async () => bench.engine, bench.job),
      { code: 'solution-failed', message: /status 3/ },
    );
    assert.ok(!existsSync(bench.attempt.file('gold.patch')));
  });

  it('can be opened twice at once, and deleted without harm to the other', async () => {
    const folder = plainTask();
    const [one, two] = await Promise.all([open(folder), open(folder)]);
    await deleteAttempt(one.store, Promise.resolve(one.engine), one.attempt.id, one.job);
    assert.equal(await one.engine.resume(one.work.sandbox.id), undefined);
    assert.ok(!existsSync(one.attempt.paths.workspace) && !existsSync(one.attempt.paths.records));
    assert.equal(await two.sh('cat src/a.py'), 'A = 1\n');
  });

  it('leaves nothing behind when its set-up fails halfway', async () => {
    const { store } = await open();
    const before = [await store.ids(), await containersOf(store.home)];
    const patch = Buffer.from('--- a/src/a.py\n+++ b/src/a.py\n@@ -1 +1 @@\n-not there\n+x\n');
    await assert.rejects(open(plainTask(), { patch }), { code: 'patch-failed' });
    await assert.rejects(open(plainTask({ dockerfile: `${REPOSITORY}RUN rm /usr/bin/tar\n` })), {
      remedy: /./,
    });
    assert.deepEqual([await store.ids(), await containersOf(store.home)], before);
  });

  it('outlives a clean, which takes only what was cut off', async () => {
    const bench = await open();
    writeTree(bench.store.home, { 'attempts/cut-off/task/x': '', 'cache/x': '' });
    const { id, paths } = (await open()).attempt;
    await deleteAttempt(bench.store, Promise.resolve(bench.engine), id, bench.job, {
      sparesWorkspaceFile: true,
    });
    assert.deepEqual(readdirSync(paths.workspace), [`${id}.code-workspace`]);
    await clean(bench.store, bench.engine);
    assert.ok(!existsSync(paths.workspace) && existsSync(bench.attempt.paths.workspaceFile));
    assert.ok(!(await bench.store.ids()).includes('cut-off') && !existsSync(bench.store.cacheFolder));
    assert.equal(await bench.sh('cat src/a.py'), 'A = 1\n');
  });

  it('learns a scripted gold in a scratch container, and records the reveal', async () => {
    const bench = await open();
    assert.equal(await bench.attempt.isGoldRevealed(), false);
    const { changes } = await revealGold(bench.attempt, async () => bench.engine, bench.job);
    assert.deepEqual(
      [...changes].map(([path, { content }]) => [path, String(content)]),
      [['src/a.py', 'A = 2\n']],
    );
    assert.equal(await bench.sh('cat src/a.py'), 'A = 1\n');
    assert.equal((await score(bench)).score.goldRevealed, true);
  });

  it('never has gold or hidden tests in its container or workspace, even after a score and a reveal', async () => {
    const bench = await open(sampleFolder());
    bench.write({ 'note.txt': 'a change, so that the tests run\n' });
    await score(bench);
    await revealGold(bench.attempt, async () => bench.engine, bench.job);
    const secrets = /test_saves_both_ends|def parse_range/;
    const task = ['solution/solution.patch', 'tests/private/eval_tests.patch'].map((path) =>
      readFileSync(join(sampleFolder(), path), 'utf8'),
    );
    assert.ok(task.every((text) => secrets.test(text)));
    const search = `grep -rlE '${secrets.source}' /workspace /opt /tmp /logs /home /root /tests /solution 2>/dev/null; git log --all -p | grep -E '${secrets.source}'; true`;
    assert.equal(await bench.sh(search, { user: 'root' }), '');
    assert.deepEqual(await bench.submitted(), ['note.txt']);
  });
});
