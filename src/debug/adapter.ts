import type { Row } from '../model/task';
import type { Child } from '../sandbox/sandbox';
import { EntryStop } from './entry';
import { framed, type Message, messagesIn, objectOf, objectsOf } from './protocol';
import { screen } from './screen';
import type { Source, Sources } from './sources';

/** The user's end of a debug session. */
export interface Client {
  /** Starts a session with this adapter. There is one for each of the runner's processes, in turn. */
  open(adapter: Adapter): Promise<void>;
  /** The path or URI by which the protocol names a document. */
  addressOf(source: Source): string | undefined;
  sourceAt(address: string): Source | undefined;
}

/** Our own requests are numbered from here, clear of the client's. */
const OWN_REQUESTS = 1_000_000_000;

/** Stands between the client and debugpy's adapter in the container. The tests' process is not its to start or end. */
export class Adapter {
  private readonly stopping = new AbortController();
  private readonly entry?: EntryStop;
  private announce?: (port: number) => void;
  private asked = OWN_REQUESTS;
  private sent = 0;

  /** Takes the messages for the client. */
  onMessage: (message: Message) => void = () => undefined;
  /** Where, in the container, the tests' process is to connect. Known once the client has asked for the launch. */
  readonly port = new Promise<number>((resolve) => (this.announce = resolve));
  /** The user has ended the session. */
  readonly stopped = this.stopping.signal;

  constructor(
    private readonly child: Child,
    private readonly sources: Sources,
    private readonly client: Client,
    entryFunction?: string,
  ) {
    const ask = (command: string, args: Row): void =>
      this.forward({ type: 'request', seq: ++this.asked, command, arguments: args });
    this.entry = entryFunction === undefined ? undefined : new EntryStop(entryFunction, ask);
  }

  /** Takes a message from the client. */
  receive(request: Message): void {
    if (request.type !== 'request') return;
    const args = objectOf(request.arguments);
    if (request.command === 'disconnect') {
      this.answer(request);
      return this.stop();
    }
    if (request.command === 'launch')
      return this.forward({ ...request, command: 'attach', arguments: this.attachment() });

    const { path: address, sourceReference } = objectOf(args.source);
    if (typeof address !== 'string' || sourceReference) return this.pass(request);
    const file = this.sources.fileOf(this.client.sourceAt(address));
    if ('path' in file) return this.pass({ ...request, arguments: { ...args, source: file } });
    if (request.command !== 'setBreakpoints')
      return this.answer(request, { success: false, message: file.reason });
    const breakpoints = objectsOf(args.breakpoints).map(() => ({ verified: false, message: file.reason }));
    this.answer(request, { body: { breakpoints } });
  }

  /** Relays the debugger's messages until it has gone. */
  async relay(): Promise<void> {
    const addresses = async (paths: readonly string[]): Promise<(string | undefined)[]> => {
      const sources = await this.sources.sourcesOf(paths);
      return paths.map((path) => sources.get(path)).map((source) => source && this.client.addressOf(source));
    };
    for await (const message of messagesIn(this.child.stdout)) {
      if (message.event === 'debugpyWaitingForServer') this.announce?.(Number(objectOf(message.body).port));
      if (Number(message.request_seq) > OWN_REQUESTS) continue;
      const wanted = this.entry ? this.entry.rewrite(message) : message;
      const safe = wanted && (await screen(wanted, addresses));
      if (safe) this.send(safe);
    }
  }

  print(output: string): void {
    this.send({ type: 'event', event: 'output', body: { category: 'stdout', output } });
  }

  stop(): void {
    this.stopping.abort();
  }

  /** Tells the client that the tests' process has gone. */
  end(): void {
    this.send({ type: 'event', event: 'terminated' });
  }

  private attachment(): Row {
    const listen = { host: '127.0.0.1', port: 0 };
    return { listen, justMyCode: false, subProcess: false, showReturnValue: true, rules: this.sources.rules };
  }

  private pass(request: Message): void {
    this.entry?.noteRequest(request);
    this.forward(request);
  }

  private forward(request: Message): void {
    this.child.stdin.write(framed(request));
  }

  private answer({ seq, command }: Message, fields: Row = {}): void {
    this.send({ type: 'response', request_seq: seq, command, success: true, ...fields });
  }

  private send(message: Message): void {
    this.onMessage({ ...message, seq: ++this.sent });
  }
}
