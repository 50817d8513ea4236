import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { firstToAnswer } from '../../src/sandbox/docker/connection';
import { chosenEndpoint, usualEndpoints } from '../../src/sandbox/docker/endpoints';
import { connectEngine } from '../../src/sandbox/docker/engine';
import { tempFolder } from '../support/folders';

const machine = (env = {}, platform = 'linux') => ({ platform, home: tempFolder(), uid: 1000, env });

function withContexts(current, hosts, more = {}) {
  const files = Object.entries(hosts).map(([name, Host]) => [
    `contexts/meta/${idOf(name)}/meta.json`,
    JSON.stringify({ Name: name, Endpoints: { docker: { Host } } }),
  ]);
  return tempFolder({
    'config.json': JSON.stringify({ currentContext: current }),
    ...Object.fromEntries(files),
    ...more,
  });
}

const idOf = (name) => createHash('sha256').update(name).digest('hex');

describe('the engine that the user chose', () => {
  const DOCKER_CONFIG = withContexts('one', { one: 'unix:///one', two: 'unix:///two' });
  const url = async (env, setting?) => (await chosenEndpoint(machine(env), setting))?.url;

  it('is the setting, then DOCKER_HOST, then DOCKER_CONTEXT, then the current context', async () => {
    const env = { DOCKER_CONFIG, DOCKER_CONTEXT: 'two', DOCKER_HOST: 'unix:///host' };
    assert.equal(await url(env, 'unix:///setting'), 'unix:///setting');
    assert.equal(await url(env, ''), 'unix:///host');
    assert.equal(await url({ ...env, DOCKER_HOST: '' }), 'unix:///two');
    assert.equal(await url({ DOCKER_CONFIG }), 'unix:///one');
  });

  it('is none with the default context, or with no configuration', async () => {
    assert.equal(await url({ DOCKER_CONFIG, DOCKER_CONTEXT: 'default' }), undefined);
    assert.equal(await url({}), undefined);
  });

  it('takes its certificates from the variables, or from the context', async () => {
    const env = { DOCKER_HOST: 'tcp://engine.invalid', DOCKER_TLS_VERIFY: '1', DOCKER_CERT_PATH: '/certs' };
    assert.deepEqual((await chosenEndpoint(machine(env))).tls, { folder: '/certs', verify: true });
    const certificates = `contexts/tls/${idOf('far')}/docker`;
    const folder = withContexts('far', { far: 'tcp://engine.invalid' }, { [`${certificates}/ca.pem`]: '' });
    const { tls } = await chosenEndpoint(machine({ DOCKER_CONFIG: folder }));
    assert.deepEqual(tls, { folder: join(folder, certificates), verify: true });
  });

  it('is an error when the context does not exist', async () => {
    await assert.rejects(
      url({ DOCKER_CONFIG, DOCKER_CONTEXT: 'three' }),
      /Docker context "three": not found/,
    );
  });
});

describe('the usual places for an engine', () => {
  const urls = (platform, env = {}) =>
    usualEndpoints({ platform, home: '/home/u', uid: 1000, env }).map(({ url }) => url);

  it('are the system, Desktop, rootless, Colima and Podman sockets on Linux', () => {
    assert.deepEqual(urls('linux'), [
      'unix:///var/run/docker.sock',
      'unix:///home/u/.docker/desktop/docker.sock',
      'unix:///run/user/1000/docker.sock',
      'unix:///home/u/.colima/default/docker.sock',
      'unix:///home/u/.config/colima/default/docker.sock',
      'unix:///run/user/1000/podman/podman.sock',
      'unix:///run/podman/podman.sock',
    ]);
    assert.ok(urls('linux', { XDG_RUNTIME_DIR: '/xdg' }).includes('unix:///xdg/podman/podman.sock'));
  });

  it("are in the user's folders on macOS, and named pipes on Windows", () => {
    assert.deepEqual(urls('darwin', { COLIMA_HOME: '/c', TMPDIR: '/t/' }).slice(1, 4), [
      'unix:///home/u/.docker/run/docker.sock',
      'unix:///c/default/docker.sock',
      'unix:///t/podman/podman-machine-default-api.sock',
    ]);
    assert.equal(urls('win32')[0], 'npipe:////./pipe/docker_engine');
  });
});

describe('when no engine answers', () => {
  const folder = tempFolder({ 'stale.sock': '' });
  const [absent, stale] = ['absent.sock', 'stale.sock'].map((name) => `unix://${join(folder, name)}`);

  it('the error says why each place failed', async () => {
    const endpoints = [absent, stale, 'ftp://engine.invalid'].map((url, n) => ({
      url,
      source: `place ${n}`,
    }));
    await assert.rejects(firstToAnswer(endpoints, machine(), 'Start one.'), {
      code: 'no-engine',
      details: [
        `${absent} (place 0): no such socket`,
        `${stale} (place 1): nothing is listening`,
        'ftp://engine.invalid (place 2): expected unix://PATH, npipe://PATH, tcp://HOST:PORT or ssh://HOST',
      ],
    });
  });

  it('no other is tried in place of the chosen one', async () => {
    await assert.rejects(connectEngine({ store: 's', endpoint: absent, env: { DOCKER_HOST: stale } }), {
      code: 'no-engine',
      details: [`${absent} (the endpoint setting): no such socket`],
      remedy: /change the endpoint setting/,
    });
  });
});
