import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { quietJob } from '../../src/model/job';
import { connectEngine } from '../../src/sandbox/docker/engine';
import { readFiles, textFile, writeFiles } from '../../src/sandbox/files';
import { run } from '../rig/tools';
import { BUSYBOX, usePrivateEngine } from '../sandbox/engines';
import { tempFolder } from '../support/folders';

async function assertWorks(env) {
  const engine = await connectEngine({ store: 'transport', env });
  const sandbox = await engine.start(BUSYBOX, {}, quietJob());
  try {
    const file = textFile(randomBytes(500_000));
    await writeFiles(sandbox, [['/f', file]]);
    assert.ok((await readFiles(sandbox, ['/f'])).get('/f').content.equals(file.content));
  } finally {
    await sandbox.remove();
  }
}

/** One self-signed certificate serves as the authority, the server's and the client's. */
async function certificates() {
  const cwd = tempFolder();
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem';
  await run('openssl', `${request} -subj /CN=test -addext subjectAltName=IP:127.0.0.1`.split(' '), { cwd });
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => readFileSync(join(cwd, name)));
  return { cert, key, ca: cert, folder: tempFolder({ 'ca.pem': cert, 'cert.pem': cert, 'key.pem': key }) };
}

describe('a remote engine', () => {
  const daemon = usePrivateEngine('Docker');
  const socketPath = () => daemon().host.replace('unix://', '');
  const relay = (client) => pipeline(client, connect(socketPath()), client, () => {});

  async function listen(server) {
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return `tcp://127.0.0.1:${server.address().port}`;
  }

  it('works over TCP', async () => {
    await assertWorks({ DOCKER_HOST: await listen(createServer(relay)) });
  });

  it("works over TLS, and only with the right authority's server", async () => {
    const [{ folder, ...keys }, other] = await Promise.all([certificates(), certificates()]);
    const DOCKER_HOST = await listen(createTlsServer({ ...keys, requestCert: true }, relay));
    await assertWorks({ DOCKER_HOST, DOCKER_TLS_VERIFY: '1', DOCKER_CERT_PATH: folder });
    const env = { DOCKER_HOST, DOCKER_TLS_VERIFY: '1', DOCKER_CERT_PATH: other.folder };
    await assert.rejects(connectEngine({ store: 's', env }), ({ details }) => /certificate/.test(details[0]));
  });

  it("works through the user's ssh, and passes on its complaints", async () => {
    const ssh = `#!/bin/sh
[ "$*" = '-T -o BatchMode=yes -l me -p 22 -- far.invalid docker system dial-stdio' ] || { echo "refused $*" >&2; exit 255; }
exec '${process.execPath}' -e 'process.stdin.pipe(net.connect(process.env.SOCKET)).on("end", () => process.stdin.destroy()).pipe(process.stdout)'`;
    const bin = tempFolder({ ssh });
    chmodSync(join(bin, 'ssh'), 0o755);
    const env = { PATH: bin + delimiter + process.env.PATH, SOCKET: socketPath() };
    await assertWorks({ ...env, DOCKER_HOST: 'ssh://me@far.invalid:22' });
    const refused = connectEngine({ store: 's', env: { ...env, DOCKER_HOST: 'ssh://other.invalid' } });
    await assert.rejects(refused, ({ details }) => /refused .* other\.invalid/.test(details[0]));
  });
});
