import { spawn } from 'node:child_process';
import { Agent } from 'node:http';
import { Duplex } from 'node:stream';

/**
 * Reaches an engine through the user's own `ssh`, as the `docker` command does.
 * dockerode's built-in client reads no `~/.ssh/config` and checks no host key.
 */
export class SshAgent extends Agent {
  constructor(
    private readonly address: URL,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    super();
  }

  override createConnection(): Duplex {
    const child = spawn('ssh', sshArguments(this.address), { env: this.env, windowsHide: true });
    let said = '';
    const connection = new Duplex({
      read: () => child.stdout.resume(),
      write: (chunk: Buffer, _encoding, done) => child.stdin.write(chunk, () => done()),
      final: (done) => child.stdin.end(done),
      destroy: (error, done) => {
        child.kill();
        child.stdout.destroy();
        done(error);
      },
    });
    child.stdout.on('data', (chunk: Buffer) => connection.push(chunk) || child.stdout.pause());
    child.stderr.on('data', (chunk: Buffer) => (said += chunk.toString()));
    // A broken pipe means that ssh has exited, and its own words say why.
    child.stdin.on('error', () => undefined);
    child.on('error', (error) => connection.destroy(dropped(`could not run ssh: ${error.message}`)));
    child.on('close', (status) =>
      status === 0 ? connection.push(null) : connection.destroy(dropped(said.trim() || 'ssh ended')),
    );
    return connection;
  }
}

function dropped(message: string): Error {
  return Object.assign(new Error(message), { code: 'ECONNRESET' });
}

function sshArguments({ username, hostname, port }: URL): string[] {
  return [
    // Nobody is there to answer a prompt.
    ...['-T', '-o', 'BatchMode=yes'],
    ...(username ? ['-l', decodeURIComponent(username)] : []),
    ...(port ? ['-p', port] : []),
    ...['--', hostname.replace(/^\[|\]$/g, ''), 'docker', 'system', 'dial-stdio'],
  ];
}
