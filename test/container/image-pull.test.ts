import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { quietJob } from '../../src/model/job';
import { connectEngine } from '../../src/sandbox/docker/engine';
import { BUSYBOX_IMAGE, dockerAt } from '../rig/images';
import { PRODUCTS, recordingJob, usePrivateEngine } from '../sandbox/engines';
import { LOGIN, nativeArchitecture, startRegistry } from '../sandbox/registry';
import { tempFolder } from '../support/folders';
import { sh, testEngine } from '../support/sandbox';

/** Podman speaks plain HTTP only where told to. The mount is seen by this engine alone. */
async function allowPlainHttp(daemon, address) {
  const folder = tempFolder({ 'test.conf': `[[registry]]\nlocation = "${address}"\ninsecure = true\n` });
  const [status] = await once(
    daemon.spawnInside('mount', ['--bind', folder, '/etc/containers/registries.conf.d']),
    'exit',
  );
  assert.equal(status, 0);
  await daemon.restart();
}

for (const product of PRODUCTS) {
  describe(`pulling an image, on ${product}`, () => {
    const daemon = usePrivateEngine(product);
    let registry;
    before(async () => {
      registry = await startRegistry(daemon());
      if (product === 'Podman') await allowPlainHttp(daemon(), registry.address);
    });
    after(() => registry?.stop());
    afterEach(async () => assert.deepEqual(await dockerAt(daemon().host).listContainers({ all: true }), []));

    /** Starts a sandbox, and returns the architecture that its image was published for. */
    async function run(image, job = quietJob(), dockerConfig = {}) {
      const env = { DOCKER_CONFIG: tempFolder({ 'config.json': JSON.stringify(dockerConfig) }) };
      const engine = await connectEngine({ store: 'pulls', endpoint: daemon().host, env });
      const sandbox = await engine.start({ image, network: 'none' }, {}, job);
      return sh(sandbox, 'printf "$MADE_FOR"').finally(() => sandbox.remove());
    }
    const named = (path) => ({ kind: 'registry', name: `${registry.address}/${path}` });
    const loggedIn = (password = LOGIN.password) => ({
      auths: { [registry.address]: { auth: btoa(`${LOGIN.username}:${password}`) } },
    });

    it('says size and platform first, counts the bytes, and then leaves the image alone', async () => {
      await registry.publish('open/app', { architectures: ['s390x', nativeArchitecture()] });
      const { job, seen } = recordingJob();
      assert.equal(await run(named('open/app:1'), job), nativeArchitecture());
      const pulling = seen.progress.filter(({ message }) => /^Pull/.test(message));
      assert.match(pulling[0].message, new RegExp(`open/app:1 \\(3 MB, linux/${nativeArchitecture()}\\)`));
      const fractions = pulling.map(({ fraction }) => fraction);
      assert.deepEqual(
        fractions,
        fractions.toSorted((a, b) => a - b),
      );
      assert.deepEqual([fractions[0], fractions.at(-1), seen.warnings], [0, 1, []]);

      await registry.publish('open/app', { architectures: ['s390x'] });
      const again = recordingJob();
      assert.equal(await run(named('open/app:1'), again.job), nativeArchitecture());
      assert.deepEqual(
        again.seen.progress.map(({ message }) => message),
        ['Starting the container'],
      );
    });

    it('pulls by digest', async () => {
      assert.equal(
        await run(named(`open/pinned@${await registry.publish('open/pinned')}`)),
        nativeArchitecture(),
      );
    });

    it('is needless for just those names that the engine resolves', async () => {
      const docker = dockerAt(daemon().host);
      const pinned = named(`open/held@${await registry.publish('open/held')}`);
      await run(pinned);
      for (const name of [
        'solo',
        'team/plain',
        'team/tagged:v1',
        'localhost/team/own',
        'far.example/team/far',
      ]) {
        const [repo, tag] = name.split(':');
        await docker.getImage(BUSYBOX_IMAGE).tag({ repo, tag });
      }
      const present = [
        ...['solo', 'solo:latest', 'library/solo', 'docker.io/library/solo', 'docker.io/team/plain:latest'],
        ...['team/tagged:v1', 'index.docker.io/team/tagged:v1', 'localhost/team/own', pinned.name],
      ];
      const shortened = ['plain', 'team/own', 'team/far:latest'];
      const absent = [
        'solo:v1',
        'team/tagged',
        'docker.io/team/own',
        'localhost/team/plain',
        'olo',
        'No name',
      ];
      const names = [...present, ...shortened, ...absent, pinned.name.replace(/\w{8}$/, '0'.repeat(8))];

      const found = [...(await (await testEngine(daemon().host)).presentImages(names))];
      assert.deepEqual(found, product === 'Podman' ? [...present, ...shortened] : present);
      for (const name of names) {
        const inspection = docker.getImage(encodeURI(name)).inspect();
        assert.equal(await inspection.then(Boolean, () => false), found.includes(name), name);
      }
    });

    it('warns of another platform before the pull, and asks for that platform', async () => {
      await registry.publish('open/foreign', { architectures: ['s390x', 'ppc64le'] });
      const events = [];
      assert.equal(
        await run(named('open/foreign:1'), recordingJob((text) => events.push(text)).job),
        's390x',
      );
      assert.equal(events[1], 'platform-mismatch');
      assert.match(events[2], /^Pulling .*linux\/s390x/);
    });

    it('refuses an image that the disk cannot hold', async () => {
      await registry.publish('open/vast', { claimedBytes: 1e15 });
      await assert.rejects(run(named('open/vast:1')), {
        code: 'disk-full',
        message: /1000000\.0 GB before unpacking/,
      });
    });

    it('stops in mid-download when cancelled', async () => {
      await registry.publish('stalled/app');
      const { job } = recordingJob((text, cancel) => /\d [kM]B of \d/.test(text) && cancel());
      await assert.rejects(run(named('stalled/app:1'), job), { name: 'AbortError' });
      await assert.rejects(dockerAt(daemon().host).getImage(named('stalled/app:1').name).inspect(), {
        statusCode: 404,
      });
    });

    it('uses the stored login, and says when one is needed', async () => {
      await registry.publish('private/app');
      await assert.rejects(run(named('private/app:1')), { code: 'pull-denied', remedy: /docker login 127/ });
      await assert.rejects(run(named('private/app:1'), quietJob(), loggedIn('wrong')), {
        code: 'pull-denied',
      });
      const { job, seen } = recordingJob();
      assert.equal(await run(named('private/app:1'), job, loggedIn()), nativeArchitecture());
      assert.match(seen.progress[1].message, /3 MB/);
    });

    it("uses the stored login for a Dockerfile's base", async () => {
      await registry.publish('private/base');
      const context = tempFolder({ Dockerfile: `FROM ${named('private/base:1').name}\n` });
      assert.equal(await run({ kind: 'build', context }, quietJob(), loggedIn()), nativeArchitecture());
    });

    it('tells a missing image from a pull that fails halfway', async () => {
      await registry.publish('corrupt/app');
      await assert.rejects(run(named('open/nothing:1')), { code: 'image-missing' });
      await assert.rejects(run(named('corrupt/app:2')), { code: 'image-missing' });
      await assert.rejects(run(named('corrupt/app:1')), { code: 'pull-failed' });
    });

    it('says when the engine cannot reach the registry', async () => {
      const refusing = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
      await once(refusing, 'listening');
      const name = `127.0.0.1:${refusing.address().port}/app`;
      await assert.rejects(
        run({ kind: 'registry', name }).finally(() => refusing.close()),
        { code: 'registry-unreachable' },
      );
    });
  });
}
