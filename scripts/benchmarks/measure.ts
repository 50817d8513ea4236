import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { CLI } from '../../test/rig/sample';
import { interrupt } from '../terminal';

/** Prints its figures, and returns the targets that it missed. `folder` is its own, and is removed afterwards. */
export type Benchmark = (folder: string) => Promise<string[]>;

export interface Measured {
  readonly seconds: number;
  readonly peakMb: number;
  /** Of standard output, to show that the work was done. */
  readonly lines: number;
}

/** Runs the built command once, with a store in `folder` and no Hub. */
export async function measureCommand(args: string[], folder: string): Promise<Measured> {
  const started = performance.now();
  const child = spawn(process.execPath, ['--require', join(__dirname, 'report-peak.cjs'), CLI, ...args], {
    env: { ...process.env, BENCHSIDE_HOME: join(folder, 'home'), HF_HUB_OFFLINE: '1' },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    signal: interrupt,
  });
  const [[status], lines, errors, peakKb] = await Promise.all([
    once(child, 'close'),
    countLines(child.stdout!),
    text(child.stderr!),
    text(child.stdio[3] as Readable),
  ]);
  if (status !== 0) throw new Error(`benchside ${args.join(' ')} ended with status ${status}.\n${errors}`);
  return { seconds: (performance.now() - started) / 1000, peakMb: (Number(peakKb) * 1024) / 1e6, lines };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

async function countLines(stream: Readable): Promise<number> {
  let count = 0;
  for await (const chunk of stream) count += chunk.toString('latin1').split('\n').length - 1;
  return count;
}
