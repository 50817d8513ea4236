import { setTimeout as delay } from 'node:timers/promises';
import type { Container } from 'dockerode';
import type { ExecOptions, ExecResult } from '../sandbox';
import execScript from './exec.sh';
import { demultiplex, type Frame } from './frames';
import { NoteReader } from './notes';
import {
  assertAlive,
  failedToStart,
  killTree,
  launch,
  type Process,
  received,
  reportedStatus,
} from './process';

type Ending = Pick<ExecResult, 'exitCode' | 'timedOut'>;

/** No more is read until a returned promise settles. */
type Sink = (frame: Frame) => Promise<void> | void;

const KILLED = 137;

/** How long output may trail the command, as from `tee`. A daemon could hold the streams for ever. */
const LINGER_MS = 1000;

/** An engine that hangs must not hang a cancellation too. */
const KILL_TIMEOUT_MS = 30_000;

const MAX_TIMER_MS = 2 ** 31 - 1;

export async function exec(
  container: Container,
  argv: readonly string[],
  options: ExecOptions,
): Promise<ExecResult> {
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const ending = await execInto(container, argv, options, ({ stream, data }) => {
    if (!options.discardsOutput) output[stream].push(data);
    options.onOutput?.(data, stream);
  });
  return { ...ending, stdout: Buffer.concat(output.stdout), stderr: Buffer.concat(output.stderr) };
}

/** Runs a command, and keeps none of its output. */
export async function execInto(
  container: Container,
  argv: readonly string[],
  { stdin, signal, timeoutMs, user, cwd, env }: ExecOptions,
  sink: Sink,
): Promise<Ending> {
  signal?.throwIfAborted();
  const args = [String(stdin?.length ?? 0), ...argv];
  const command = new Command(await launch(container, { script: execScript, args, user, cwd, env }), stdin);
  const stop = (): void => command.stop();
  const timer = timeoutMs === undefined ? undefined : setTimeout(stop, Math.min(timeoutMs, MAX_TIMER_MS));
  signal?.addEventListener('abort', stop);
  if (signal?.aborted) stop();
  try {
    await command.follow(sink);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
  }
  signal?.throwIfAborted();
  return command.ending();
}

/** Our side of the exchange with exec.sh. */
class Command {
  private leader?: number;
  private readonly statuses: Partial<Record<Frame['stream'], number>> = {};
  /** Until the script starts, what arrives may be the engine's excuse for not starting it. */
  private readonly early: Frame[] = [];
  private stopped = false;
  private killing?: Promise<void>;

  constructor(
    private readonly process: Process,
    private readonly stdin: Buffer | undefined,
  ) {}

  stop(): void {
    if (this.status() !== undefined) return;
    this.stopped = true;
    if (this.leader === undefined) return;
    // Should this fail, the container is gone or the engine is, which `ending` finds out.
    const patience = delay(KILL_TIMEOUT_MS, undefined, { ref: false });
    this.killing ??= Promise.race([killTree(this.process, this.leader), patience])
      .catch(() => undefined)
      .then(() => this.linger());
  }

  async follow(sink: Sink): Promise<void> {
    const { token, socket } = this.process;
    const readers = { stdout: new NoteReader(token), stderr: new NoteReader(token) };
    try {
      for await (const { stream, data } of demultiplex(received(this.process))) {
        for (const part of readers[stream].read(data)) {
          if (Buffer.isBuffer(part)) this.early.push({ stream, data: part });
          else if (part.event === 'started') this.started(part.value);
          else this.exited(stream, part.value);
        }
        if (this.leader !== undefined) for (const frame of this.early.splice(0)) await sink(frame);
      }
    } catch (error) {
      this.stop();
      throw error;
    } finally {
      await this.killing;
      socket.destroy();
    }
  }

  async ending(): Promise<Ending> {
    const { container } = this.process;
    if (this.leader === undefined) {
      throw await failedToStart(container, Buffer.concat(this.early.map(({ data }) => data)).toString());
    }
    const exitCode = this.stopped ? KILLED : this.status();
    // A dying container may kill the command a moment before the script.
    if (exitCode === KILLED) await assertAlive(container);
    return { exitCode: exitCode ?? (await reportedStatus(this.process)), timedOut: this.stopped };
  }

  private status(): number | undefined {
    return this.statuses.stdout === this.statuses.stderr ? this.statuses.stdout : undefined;
  }

  private started(leader: number): void {
    this.leader = leader;
    if (this.stopped) this.stop();
    else if (this.stdin?.length) this.process.socket.write(this.stdin);
  }

  private exited(stream: Frame['stream'], status: number): void {
    this.statuses[stream] = status;
    if (this.status() === undefined) return;
    this.process.socket.write('\n');
    this.linger();
  }

  private linger(): void {
    setTimeout(() => this.process.socket.destroy(), LINGER_MS).unref();
  }
}
