import { parentPort, workerData } from 'node:worker_threads';
import { BenchError } from '../model/errors';
import { Line } from './line';
import type { Order, Reply } from './offload';
import { parcelOf, update } from './parcel';

interface Served {
  readonly id: string;
  readonly work: (...args: never) => unknown;
}

/** The thread's side of `offloaded`. Any error but a `BenchError` ends the thread, which tells the caller. */
export async function serve(known: readonly Served[]): Promise<void> {
  const { id, functions } = workerData as Order;
  const served = known.find((each) => each.id === id);
  if (!served || !parentPort) throw new Error(`The worker does not list ${id}.`);
  const line = new Line(parentPort);
  const reply = (message: Reply): Promise<void> => line.send(parcelOf(message));

  let turn: Promise<unknown> = Promise.resolve();
  const callBack = (call: number, args: unknown[]): Promise<unknown> =>
    (turn = turn.then(async () => {
      await reply({ call, args });
      return (await line.receive<{ result: unknown }>()).result;
    }));

  const given = await line.receive<unknown[]>();
  for (const [call, path] of functions.entries()) {
    const standIn = (...args: unknown[]): Promise<unknown> => callBack(call, args);
    update(given, path, () => standIn);
  }
  try {
    await reply({ result: await served.work(...(given as never)) });
  } catch (error) {
    if (!(error instanceof BenchError)) throw error;
    const { code, message, remedy, details } = error;
    await reply({ refusal: { code, message, remedy, details } });
  }
}
