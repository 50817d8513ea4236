import { z } from 'zod';
import { BenchError } from '../../model/errors';
import { parseJson } from '../../model/json';
import type { Log } from '../../model/score';
import { lastLines } from './container';
import { logText } from './logs';
import { TEST_OUTPUT, TEST_SCRIPT } from './test-script';

export type Rewards = Readonly<Record<string, number>>;

const DECIMAL = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;

// Python counts true and false as numbers.
const rewardsSchema = z
  .record(z.string(), z.union([z.number(), z.boolean().transform(Number)]))
  .refine((rewards) => Object.keys(rewards).length > 0);

/** Reads `reward.json`, or else `reward.txt`. Without a usable one there is no score, not a score of zero. */
export function readRewards(logs: readonly Log[]): Rewards {
  const json = logText(logs, 'reward.json');
  if (json !== undefined) {
    const { data } = rewardsSchema.safeParse(parseJson(json));
    if (data) return data;
    throw badReward('reward.json is not a map of names to numbers', json);
  }
  const text = logText(logs, 'reward.txt');
  if (text !== undefined) {
    if (DECIMAL.test(text) && Number.isFinite(Number(text))) return { reward: Number(text) };
    throw badReward('reward.txt is not a number', text);
  }
  throw new BenchError('no-reward', `${TEST_SCRIPT} wrote neither reward.json nor reward.txt.`, {
    details: lastLines(logText(logs, TEST_OUTPUT)),
    remedy: 'See why in its output. It may need the network, more memory, or a tool that the image lacks.',
  });
}

/** Harbor ranks no reward above another, so without one named `reward`, all must be 1 to resolve the task. */
export function mainReward(rewards: Rewards): number {
  const values = Object.values(rewards);
  return rewards.reward ?? values.sort((a, b) => a - b).find((value) => value !== 1) ?? 1;
}

function badReward(problem: string, content: string): BenchError {
  return new BenchError('bad-reward', `The verifier's ${problem}.`, {
    details: content.trim() === '' ? ['The file is empty.'] : lastLines(content),
    remedy: `Correct how ${TEST_SCRIPT} writes it.`,
  });
}
