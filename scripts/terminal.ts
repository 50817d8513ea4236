import { once } from 'node:events';
import { BenchError, messageOf } from '../src/model/errors';
import { capture, CHECKOUT } from '../test/rig/tools';

const controller = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => controller.abort());

/** Aborts at Ctrl+C or a request to end, so that a script can stop what it started. */
export const interrupt = controller.signal;

export const interruption = once(interrupt, 'abort').then(() => 'interrupted' as const);

/** Runs Node in the checkout with its output shown, and returns the exit status. */
export async function node(args: string[], env?: NodeJS.ProcessEnv): Promise<number | null> {
  const { status } = await capture(process.execPath, args, {
    cwd: CHECKOUT,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'inherit', 'inherit'],
    signal: interrupt,
  });
  return status;
}

export function heading(text: string): void {
  console.log(`\n== ${text}`);
}

export function printFailure(error: unknown): void {
  if (interrupt.aborted) return;
  const advice = error instanceof BenchError ? [...error.details, error.remedy] : [];
  console.error([messageOf(error), ...advice].join('\n'));
}

/** Exits once the output is written, without waiting for set-up that is no longer needed. */
export function exit(status: number): void {
  process.stdout.write('', () => process.exit(status));
}
