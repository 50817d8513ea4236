import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isMainThread, Worker } from 'node:worker_threads';
import { BenchError, codeOf } from '../model/errors';
import { Line } from './line';
import { type Parcel, parcelOf } from './parcel';

/** A function that moves to a thread of its own when its arguments are large. `src/worker.ts` must list it. */
export interface Offloaded<Args extends unknown[], Result> {
  (signal: AbortSignal, ...args: Args): Promise<Result>;
  readonly id: string;
  readonly work: (...args: Args) => Result | Promise<Result>;
}

interface Options {
  /** For work whose size does not show in its arguments. */
  readonly isAlwaysHeavy?: boolean;
  readonly script?: string;
}

export interface Order {
  readonly id: string;
  /** Where the arguments had functions, as paths into a list of them. */
  readonly functions: readonly (readonly string[])[];
}

export type Reply =
  | { readonly result: unknown }
  | { readonly call: number; readonly args: unknown[] }
  | { readonly refusal: Pick<BenchError, 'code' | 'message' | 'remedy' | 'details'> };

/** Less takes under a tenth of a second, which is what starting a thread does. */
const HEAVY = 1_000_000;

/** Beside the bundle. Code that runs from source has none, and does the work in place. */
const SCRIPT = join(__dirname, 'worker.js');

/**
 * For work that takes time in proportion to a log or a list of tests. Its arguments and result are plain data.
 * A function among the arguments stays behind and is called from afar, so it must return a promise.
 */
export function offloaded<Args extends unknown[], Result>(
  id: string,
  work: (...args: Args) => Result | Promise<Result>,
  { isAlwaysHeavy, script = SCRIPT }: Options = {},
): Offloaded<Args, Result> {
  const call = async (signal: AbortSignal, ...args: Args): Promise<Result> => {
    signal.throwIfAborted();
    const parcel = parcelOf(args);
    const isWorthIt = (isAlwaysHeavy || parcel.weight >= HEAVY) && isMainThread && existsSync(script);
    return isWorthIt ? (inThread(script, id, parcel, signal) as Promise<Result>) : work(...args);
  };
  return Object.assign(call, { id, work });
}

/** The thread serves one call, so that ending it cancels the work and gives back all its memory. */
async function inThread(script: string, id: string, args: Parcel, signal: AbortSignal): Promise<unknown> {
  const order: Order = { id, functions: args.functions.map(([path]) => path) };
  const worker = new Worker(script, { workerData: order });
  const ended = new AbortController();
  worker.on('error', (error) => ended.abort(error));
  worker.on('exit', () => ended.abort(new Error(`The thread for ${id} ended with no result.`)));
  const stop = AbortSignal.any([signal, ended.signal]);
  try {
    const line = new Line(worker, stop);
    await line.send(args);
    for (;;) {
      const reply = await line.receive<Reply>();
      if ('result' in reply) return reply.result;
      if ('refusal' in reply) throw new BenchError(reply.refusal.code, reply.refusal.message, reply.refusal);
      await line.send(parcelOf({ result: await args.functions[reply.call]?.[1](...reply.args) }));
    }
  } catch (error) {
    signal.throwIfAborted();
    throw explained(ended.signal.reason ?? error);
  } finally {
    void worker.terminate();
  }
}

function explained(error: unknown): unknown {
  if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') return error;
  return new BenchError('log-too-large', "There is not enough memory to read the tests' output.", {
    remedy: 'Remove what the patch prints for debugging, and try again.',
    cause: error,
  });
}
