// What an open attempt costs while nothing happens.
import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { WorkContainer } from '../../src/attempt/work-container';
import { interrupt } from '../terminal';
import { timed } from './compare';
import { type Usage, usageMeter } from './engine-time';
import { count, loopOf, withStore } from './large-attempt';
import { ensureRepository, LARGE, SMALL } from './large-repository';
import type { Benchmark } from './measure';

const IDLE_AFTER_MS = 30_000;
const LEAST_MS = 30_000;
const PATIENCE_MS = 360_000;
const MOST_IDLE_PERCENT = 2;

export const idle: Benchmark = (folder) =>
  withStore(folder, async (open) => {
    const problems: string[] = [];
    console.log('| Idle attempt | Measured for | Host | Engine | Container | Of a core | Target |');
    console.log('|---|---|---|---|---|---|---|');
    for (const repository of [SMALL, LARGE]) {
      await ensureRepository(repository);
      const { seconds, used } = await idleUsage(await open(repository));
      const parts = [used.host, used.engine, used.container].map((part) => (100 * part) / seconds);
      const total = parts[0] + parts[1] + parts[2];
      const shares = [...parts, total].map((percent) => `${percent.toFixed(2)}%`);
      const target = `under ${MOST_IDLE_PERCENT}%`;
      console.log(`| ${[count(repository), `${seconds.toFixed(0)} s`, ...shares, target].join(' | ')} |`);
      if (total >= MOST_IDLE_PERCENT)
        problems.push(`Idle, ${count(repository)}: ${shares[3]}, not ${target}.`);
    }
    return problems;
  });

/** From 30 s after the last activity, for 30 s or more. It ends with a poll, and so errs high. */
async function idleUsage(work: WorkContainer): Promise<{ seconds: number; used: Usage }> {
  const usage = await usageMeter(work.sandbox.id);
  const polls = new EventEmitter();
  const loop = loopOf(work, () => polls.emit('poll'));
  try {
    await delay(IDLE_AFTER_MS, undefined, { signal: interrupt });
    const before = usage();
    const signal = AbortSignal.any([interrupt, AbortSignal.timeout(PATIENCE_MS)]);
    const seconds = await timed(() =>
      delay(LEAST_MS, undefined, { signal }).then(() => once(polls, 'poll', { signal })),
    );
    const after = usage();
    const spent = (part: keyof Usage) => after[part] - before[part];
    return { seconds, used: { host: spent('host'), engine: spent('engine'), container: spent('container') } };
  } finally {
    await loop.stop();
  }
}
