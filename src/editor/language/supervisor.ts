import * as vscode from 'vscode';
import type { WorkContainer } from '../../attempt/work-container';
import { type Launched, launchServer } from '../../language/launch';
import type { Server } from '../../language/servers';
import { BenchError, explain } from '../../model/errors';
import type { Job } from '../../model/job';
import type { Session } from '../session';

/** A server that has exited this often in one container is left alone. */
const MAX_EXITS = 3;

/** One that has run this long was not failing at its start. */
const HEALTHY_MS = 3 * 60_000;

const LOSSES = ['container-lost', 'engine-lost'];

/** Keeps one server running in whichever work container the window has. */
export class Supervisor implements vscode.Disposable {
  private readonly stopping = new AbortController();
  private running?: Promise<void>;
  private exits = 0;
  /** The container in which it is no use trying again. */
  private hopelessIn?: string;
  private hasComplained = false;

  constructor(
    readonly server: Server,
    private readonly session: Session,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Starts the server unless it is running. */
  offer(work: WorkContainer): void {
    if (this.running || this.hopelessIn === work.sandbox.id || this.stopping.signal.aborted) return;
    this.running = this.run(work)
      .catch((error) => this.fail(explain(error), work))
      .finally(() => {
        this.running = undefined;
        // The next sync offers the container again, or its successor.
        this.session.connection.noteActivity();
      });
  }

  /** Resolves once the server is gone. */
  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  dispose(): void {
    void this.stop();
  }

  private async run(work: WorkContainer): Promise<void> {
    const { server, session, log } = this;
    let lastWords = '';
    const output = (text: string): void => {
      log.info(`${server.name}: ${text.trimEnd()}`);
      lastWords = (lastWords + text).slice(-2000);
    };
    const launch = (job: Job): Promise<Launched | undefined> => {
      const signal = AbortSignal.any([job.signal, this.stopping.signal]);
      return launchServer(server, work, session.store.cacheFolder, { ...job, signal, output });
    };
    const launched = await session.feedback.run(`Starting ${server.name}`, launch, { discreet: true });
    if (!launched) {
      log.info(
        `${server.name} is not in this container, so ${server.languages.join(' and ')} has no server.`,
      );
      this.hopelessIn = work.sandbox.id;
      return;
    }

    const startedAt = Date.now();
    const status = await this.serve(launched);
    this.stopping.signal.throwIfAborted();
    log.warn(`${server.name} exited with status ${status}.`);
    this.exits = Date.now() - startedAt > HEALTHY_MS ? 1 : this.exits + 1;
    if (this.exits < MAX_EXITS) return;
    throw new BenchError('server-failed', `It keeps exiting, with status ${status}.`, {
      details: lastWords.split('\n').filter(Boolean).slice(-10),
      remedy: "Check the container's memory, and the setting benchside.languageServers.",
    });
  }

  /** Resolves with the server's exit status. It is killed rather than asked, since it has nothing to save. */
  private async serve(launched: Launched): Promise<number> {
    const { child } = launched;
    const { signal } = this.stopping;
    const close = (): void => void child.close();
    // Loading the client library takes longer than all the rest of activation.
    const { ContainerClient } = await import('./client');
    const client = new ContainerClient(this.server, launched, this.session, this.log);
    const changes = client.reportChanges();
    signal.addEventListener('abort', close);
    try {
      if (signal.aborted) close();
      else client.start().catch(close);
      return await child.exitCode;
    } finally {
      signal.removeEventListener('abort', close);
      changes.dispose();
      // The client lets go of its providers and diagnostics when its stream closes.
      child.stdout.destroy();
    }
  }

  private fail({ code, message, details, remedy }: BenchError, work: WorkContainer): void {
    if (code === 'cancelled' || LOSSES.includes(code)) return;
    this.hopelessIn = work.sandbox.id;
    this.exits = 0;
    if (this.hasComplained) return;
    this.hasComplained = true;
    this.session.feedback.fail(
      new BenchError(code, `The language server ${this.server.name} is not running. ${message}`, {
        details,
        remedy: `${remedy} Then run "Benchside: Restart Language Servers".`,
      }),
    );
  }
}
