import { randomUUID } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type { Container, Exec } from 'dockerode';
import { BenchError } from '../../model/errors';
import { ROOT_USER, type ProcessOptions } from '../sandbox';
import { containerLost, engineLost, engineMessage, isDisconnection } from './failures';
import { demultiplex } from './frames';
import killScript from './kill.sh';

/** A script in a container, and our connection to its standard streams. */
export interface Process {
  readonly container: Container;
  readonly exec: Exec;
  readonly socket: Duplex;
  readonly user: string | undefined;
  /** In the environment of the script, and so of all that it starts. */
  readonly token: string;
}

interface Launch extends ProcessOptions {
  readonly script: string;
  readonly args: readonly string[];
  readonly tty?: boolean;
}

/** Starts a script, in two requests. A failure is explained. */
export async function launch(container: Container, options: Launch): Promise<Process> {
  try {
    return await attach(container, options);
  } catch (error) {
    if (isDisconnection(error)) throw engineLost(error);
    throw await failedToStart(container, engineMessage(error));
  }
}

async function attach(container: Container, options: Launch): Promise<Process> {
  const { script, args, user, cwd, env, tty = false } = options;
  const token = randomUUID();
  const exec = await container.exec({
    Cmd: ['/bin/sh', '-c', withoutComments(script), 'sh', ...args],
    User: user,
    WorkingDir: cwd,
    Env: variables({ ...env, BENCHSIDE_EXEC: token }),
    Tty: tty,
    AttachStdin: true,
    AttachStdout: true,
    AttachStderr: true,
  });
  const socket = await exec.start({ hijack: true, stdin: true, Tty: tty });
  // Readers treat a broken connection as an early end.
  socket.on('error', () => undefined);
  return { container, exec, socket, user, token };
}

export function variables(env: Readonly<Record<string, string>> = {}): string[] {
  return Object.entries(env).map(([name, value]) => `${name}=${value}`);
}

/** The script is on the command line, where `ps` shows it and `pgrep -f` would match its prose. */
function withoutComments(script: string): string {
  return script.replace(/^\s*(#.*\n)?/gm, '');
}

/** What arrives until the connection ends, however it ends. */
export async function* received({ socket }: Process): AsyncGenerator<Buffer> {
  try {
    yield* socket as AsyncIterable<Buffer>;
  } catch {
    return;
  }
}

/** Runs a short script to its end, and returns what it printed. */
export async function runBriefly(container: Container, options: Launch): Promise<string> {
  const process = await attach(container, options);
  let printed = '';
  for await (const { data } of demultiplex(received(process))) printed += data.toString();
  return printed;
}

/** Rejects unless the container can run a command. Its reported state lags behind a kill. */
export async function assertAlive(container: Container): Promise<void> {
  try {
    const printed = await runBriefly(container, {
      script: 'echo ALIVE',
      args: [],
      user: ROOT_USER,
      cwd: '/',
    });
    if (printed.includes('ALIVE')) return;
    await container.inspect();
  } catch (error) {
    if (isDisconnection(error)) throw engineLost(error);
  }
  throw containerLost();
}

/** The error for a command that never began, unless the container or the engine is to blame. */
export async function failedToStart(container: Container, said: string): Promise<BenchError> {
  await assertAlive(container);
  return new BenchError('exec-failed', 'Could not start a command in the container.', {
    details: [said.trim()].filter(Boolean),
    remedy: 'Check that the user and the working directory exist in the image.',
  });
}

/** The exit status as the engine saw it, once the connection has ended. */
export async function reportedStatus({ container, exec }: Process): Promise<number> {
  await assertAlive(container);
  for (let tries = 0; tries < 50; tries++) {
    const { Running, ExitCode } = await exec.inspect().catch((error: unknown) => {
      throw isDisconnection(error) ? engineLost(error) : containerLost();
    });
    if (!Running && ExitCode !== null) return ExitCode;
    await delay(100);
  }
  throw engineLost('The connection ended while the command was still running.');
}

/** Engines have no request for this. `leader` is the script's process id inside the container. */
export async function killTree({ container, user, token }: Process, leader: number): Promise<void> {
  // Root may kill any process, but only the same user may read the token in its environment.
  const search = {
    script: 'grep -l "$1" /proc/[0-9]*/environ 2>/dev/null',
    args: [`BENCHSIDE_EXEC=${token}`],
  };
  const marked = /^(root|0)(:|$)/.test(user ?? '')
    ? ''
    : await runBriefly(container, { ...search, user, cwd: '/' });
  const args = [String(leader), token, ...(marked.match(/(?<=^\/proc\/)\d+/gm) ?? [])];
  await runBriefly(container, { script: killScript, args, user: ROOT_USER, cwd: '/' });
}
