import { setImmediate } from 'node:timers/promises';

/** Lets other work run, if this has run for a while. */
export type Pause = () => Promise<void>;

/** The longest that work goes on before the editor gets a turn. */
const TURN_MS = 20;

export function pauser(signal: AbortSignal | undefined): Pause {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < TURN_MS) return;
    await setImmediate();
    signal?.throwIfAborted();
    since = performance.now();
  };
}
