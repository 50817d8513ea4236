import { type EventEmitter, on } from 'node:events';
import { deserialize, serialize } from 'node:v8';
import type { MessagePort, Worker } from 'node:worker_threads';
import { type Pause, pauser } from '../patch/pause';
import { addPiece, type Parcel, type Piece } from './parcel';

type Packet = { readonly frame: object } | { readonly piece: Piece } | { readonly isLast: true };

/** One end of the exchange between two threads, which take turns to speak. It blocks neither for long. */
export class Line {
  private readonly arrivals: AsyncIterator<unknown[]>;
  private readonly pause: Pause;

  constructor(
    private readonly port: MessagePort | Worker,
    signal?: AbortSignal,
  ) {
    this.arrivals = on(port as EventEmitter, 'message', { signal });
    this.pause = pauser(signal);
  }

  async send({ frame, pieces }: Parcel): Promise<void> {
    this.post({ frame: frame as object });
    for (const piece of pieces) {
      await this.pause();
      this.post({ piece });
    }
    this.post({ isLast: true });
  }

  async receive<Message>(): Promise<Message> {
    let message = {};
    for (;;) {
      const [bytes] = (await this.arrivals.next()).value as [Uint8Array];
      await this.pause();
      const packet = deserialize(bytes) as Packet;
      if ('frame' in packet) message = packet.frame;
      else if ('piece' in packet) addPiece(message, packet.piece);
      else return message as Message;
    }
  }

  /** As bytes, since a port would decode all that has arrived in one go, and make plain arrays of Buffers. */
  private post(packet: Packet): void {
    this.port.postMessage(serialize(packet));
  }
}
