import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { quietJob } from '../../src/model/job';
import { connectEngine } from '../../src/sandbox/docker/engine';
import { readFiles, textFile, writeFiles } from '../../src/sandbox/files';
import type { Engine, Sandbox } from '../../src/sandbox/sandbox';
import { BUSYBOX_IMAGE, dockerAt, ensureBusyboxImage } from '../rig/images';
import { BUSYBOX, PRODUCTS, recordingJob, usePrivateEngine } from '../sandbox/engines';
import { eventually } from '../support/eventually';
import { sh, testEngine } from '../support/sandbox';

/** Starts a command that would run for ever, a terminal, a child and a download, and returns how each ends. */
async function busy(sandbox: Sandbox) {
  const failure = (work: Promise<unknown>) =>
    work.then(
      () => 'no failure',
      (error) => error.code,
    );
  let begun = false;
  const command = failure(
    sandbox.exec(['sh', '-c', 'truncate -s 2G /huge; echo; sleep 999'], { onOutput: () => (begun = true) }),
  );
  const terminal = await sandbox.terminal(['sh'], { size: { columns: 80, rows: 24 }, onOutput() {} });
  const child = await sandbox.spawn(['cat']);
  await eventually(() => begun);
  const archive = await sandbox.download(['/huge']);
  await eventually(() => archive.readableLength > 0);
  return () =>
    Promise.all([command, failure(terminal.exitCode), failure(child.exitCode), failure(buffer(archive))]);
}

for (const product of PRODUCTS) {
  describe(`the engine, on ${product}`, () => {
    const daemon = usePrivateEngine(product);
    const docker = () => dockerAt(daemon().host);
    const containers = async () => (await docker().listContainers({ all: true })).map(({ Id }) => Id).sort();
    const images = async () => (await docker().listImages()).flatMap(({ RepoTags }) => RepoTags ?? []).sort();
    let store: string;
    let engine: Engine;
    const start = (options = {}, environment = {}, job = quietJob()) =>
      engine.start({ ...BUSYBOX, ...environment }, options, job);

    beforeEach(
      async () => (engine = await connectEngine({ store: (store = randomUUID()), endpoint: daemon().host })),
    );
    afterEach(async () => {
      for (const id of await containers()) await docker().getContainer(id).remove({ force: true });
    });

    it('says what it is', () => {
      assert.equal(engine.info.product, product);
      assert.match(engine.info.platform, /^linux\/(amd64|arm64)$/);
      assert.ok(engine.info.cpus >= 1 && engine.info.memoryMb > 256);
    });

    it('applies overrides, clamps with warnings, makes the working directory, and mounts nothing', async () => {
      const { job, seen } = recordingJob();
      const wanted = {
        cpus: 4096,
        memoryMb: 64,
        shmSizeMb: 32,
        gpus: 2,
        network: 'allowlist',
        workdir: '/new/work',
      };
      const sandbox = await start(
        { overrides: { memoryMb: 128, user: '12:34', cpus: undefined } },
        wanted,
        job,
      );
      assert.deepEqual(seen.warnings.sort(), ['cpus-clamped', 'gpus-clamped', 'network-allowlist']);
      const facts = await sh(
        sandbox,
        'id -u; pwd; grep -c eth /proc/net/dev; df -m /dev/shm | awk "NR==2 {print \\$2}"',
      );
      assert.equal(facts, '12\n/new/work\n0\n32\n');
      const { HostConfig, Mounts } = await docker().getContainer(sandbox.id).inspect();
      assert.deepEqual(
        [HostConfig.Memory, HostConfig.CpuQuota, Mounts],
        [128 * 2 ** 20, engine.info.cpus * 100_000, []],
      );
      assert.deepEqual(await containers(), [sandbox.id]);
    });

    it('leaves nothing when a start fails or is cancelled', async () => {
      await assert.rejects(start({ attempt: 'a' }, { user: 'no-such-user' }), { code: 'exec-failed' });
      const { job } = recordingJob((text, cancel) => /Starting/.test(text) && setImmediate(cancel));
      await assert.rejects(start({ attempt: 'a' }, {}, job), { name: 'AbortError' });
      assert.deepEqual(await containers(), []);
    });

    it("resumes an attempt's sandbox as it was, and discards all of that attempt's", async () => {
      const [first, , other] = await Promise.all(
        ['a', 'a', 'b'].map((attempt) => start({ attempt }, { user: 'nobody' })),
      );
      await sh(first, 'echo kept >/tmp/f');
      await docker().getContainer(first.id).stop();
      await assert.rejects(sh(first, 'true'), { code: 'container-lost' });
      assert.equal(await sh(await engine.resume(first.id), 'cat /tmp/f; id -u'), 'kept\n65534\n');
      await engine.discard('a');
      assert.equal(await engine.resume(first.id), undefined);
      assert.deepEqual(await containers(), [other.id]);
    });

    it('starts from a snapshot, which is no part of the attempt and goes with its sandbox', async () => {
      const before = await images();
      const work = await start({ attempt: 'a' });
      await writeFiles(work, [['/state', textFile('then')]]);
      const copy = await start({ snapshotOf: work });
      await sh(copy, 'echo changed >/other');
      assert.equal((await readFiles(work, ['/other'])).size, 0);
      await engine.discard('a');
      assert.equal(await sh(copy, 'cat /state'), 'then');
      await Promise.all([copy.remove(), copy.remove()]);
      await copy.remove();
      assert.deepEqual([await containers(), await images()], [[], before]);
      await assert.rejects(start({ snapshotOf: work }), { code: 'container-lost' });
    });

    it('reaps the scratch of a process that has ended, and cleans up only what is its own', async () => {
      const before = await images();
      const stranger = await docker().createContainer({
        Image: BUSYBOX_IMAGE,
        Cmd: ['true'],
        name: 'benchside-lookalike',
      });
      const otherStore = await (
        await testEngine(daemon().host)
      ).start(BUSYBOX, { attempt: 'old' }, quietJob());
      const [alive, kept, forgotten] = await Promise.all([
        start(),
        start({ attempt: 'kept' }),
        start({ attempt: 'old' }),
      ]);
      const loaders = ['-r', 'tsx/cjs', '-r', require.resolve('../support/assets.cjs')];
      await promisify(execFile)(process.execPath, [
        ...loaders,
        require.resolve('../sandbox/litterer.ts'),
        daemon().host,
        store,
      ]);

      const reaped = await engine.reap();
      assert.deepEqual([reaped.containers.length, reaped.images.length], [2, 1]);
      assert.deepEqual(await engine.clean(['kept']), { containers: [forgotten.id], images: [] });
      assert.equal(await engine.resume(otherStore.id), undefined);
      assert.deepEqual(await containers(), [stranger.id, otherStore.id, alive.id, kept.id].sort());
      assert.deepEqual(await images(), before);
    });

    it('kills a spawned tree when the process that spawned it is killed', async () => {
      const sandbox = await start({}, { user: 'nobody' });
      const loaders = ['-r', 'tsx/cjs', '-r', require.resolve('../support/assets.cjs')];
      const args = [...loaders, require.resolve('../sandbox/spawner.ts'), daemon().host, store, sandbox.id];
      await assert.rejects(promisify(execFile)(process.execPath, args), { signal: 'SIGKILL' });
      await eventually(async () => assert.doesNotMatch(await sh(sandbox, 'ps'), /sleep 790|kill -STOP/));
    });

    it('rejects all work under way when the container is removed', async () => {
      const sandbox = await start();
      const endings = await busy(sandbox);
      const removal = docker().getContainer(sandbox.id).remove({ force: true });
      assert.deepEqual(await endings(), Array(4).fill('container-lost'));
      await removal;
      await assert.rejects(writeFiles(sandbox, [['/f', textFile('')]]), { code: 'container-lost' });
    });

    it('rejects all work under way when the engine dies, and keeps only the attempt', async () => {
      const before = await images();
      const work = await start({ attempt: 'a' });
      const scratch = await start({ snapshotOf: work });
      const endings = await busy(scratch);
      await daemon().kill();
      assert.deepEqual(await endings(), Array(4).fill('engine-lost'));
      await assert.rejects(start(), { code: 'engine-lost' });
      await scratch.remove();

      await daemon().restart();
      // Podman's containers outlive its service, so there they wait for the next reaping.
      if (product === 'Docker') await eventually(async () => (await containers()).length === 1);
      await engine.reap();
      assert.deepEqual([await containers(), await images()], [[work.id], before]);
      assert.equal(await sh(await engine.resume(work.id), 'echo back'), 'back\n');
    });
  });
}

describe('the engine at DOCKER_HOST', () => {
  it('gives a sandbox an init that reaps orphans', async () => {
    await ensureBusyboxImage();
    const sandbox = await (await testEngine()).start(BUSYBOX, {}, quietJob());
    try {
      assert.match(await sh(sandbox, 'cat /proc/1/comm'), /init/);
      const orphan = await sh(sandbox, '(sleep 0.1 & printf $!)');
      await eventually(async () => (await sandbox.exec(['test', '-e', `/proc/${orphan}`])).exitCode === 1);
    } finally {
      await sandbox.remove();
    }
  });
});
