import { z } from 'zod';
import { BenchError } from '../../model/errors';
import type { Warning } from '../../model/job';
import { parseJson } from '../../model/json';
import type { Log } from '../../model/score';
import { logText } from './logs';
import { readRewards, type Rewards } from './reward';
import type { TestRun } from './test-script';

const optionalText = z.string().nullish().catch(undefined);

/** What grading needs of a trial's `result.json`. The rest of it may hold the agent's keys. */
export const trialOutcome = z.object({
  task_name: z.string().min(1),
  trial_name: z.string(),
  verifier_result: z.object({ rewards: z.record(z.string(), z.number()).nullish() }).nullish(),
  exception_info: z.object({ exception_type: z.string(), exception_message: optionalText }).nullish(),
});

type TrialOutcome = z.infer<typeof trialOutcome>;

interface SavedTrial extends TestRun {
  /** Undefined when nothing that was saved gives them. */
  readonly rewards?: Rewards;
  readonly warnings: readonly Warning[];
}

/** As `readHarborTask` names the task. */
export function trialTask({ task_name }: TrialOutcome): string {
  return task_name.split('/').at(-1) || task_name;
}

export function trialRewards(trial: TrialOutcome | undefined): Rewards | undefined {
  const rewards = trial?.verifier_result?.rewards;
  return rewards && Object.keys(rewards).length > 0 ? rewards : undefined;
}

/** Reads the files of a trial's `verifier` folder, and its `result.json` under any name. */
export function readSavedTrial(task: string, logs: readonly Log[]): SavedTrial {
  const trial = logs.map(({ text }) => trialOutcome.safeParse(parseJson(text)).data).findLast(Boolean);
  if (trial && trialTask(trial) !== task) {
    throw unreadableTrial(`These results are of the task ${trialTask(trial)}, not of ${task}.`);
  }
  const rewards = trial ? trialRewards(trial) : rewardsInFiles(logs);
  if (!trial?.exception_info) return { logs, rewards, timedOut: false, warnings: [] };

  const { exception_type: type, exception_message: said } = trial.exception_info;
  if (!rewards && type === 'VerifierTimeoutError') return { logs, timedOut: true, warnings: [] };
  const exception = [type, said?.trim().split('\n')[0]?.slice(0, 300).replace(/\.$/, '')]
    .filter(Boolean)
    .join(': ');
  if (!rewards) {
    throw new BenchError('unreadable-results', `The trial ended with no reward, in ${exception}.`, {
      remedy: 'Run the trial again, or score its patch here.',
    });
  }
  const message = `The trial has a reward, but recorded ${exception}.`;
  return { logs, rewards, timedOut: false, warnings: [{ code: 'trial-exception', message }] };
}

function rewardsInFiles(logs: readonly Log[]): Rewards | undefined {
  if ((logText(logs, 'reward.json') ?? logText(logs, 'reward.txt')) === undefined) return undefined;
  try {
    return readRewards(logs);
  } catch (error) {
    throw error instanceof BenchError ? unreadableTrial(error.message, error.details) : error;
  }
}

export function noReward(): BenchError {
  return unreadableTrial('The verdict is the reward that the verifier wrote, and these files hold none.');
}

export function unreadableTrial(message: string, details?: readonly string[]): BenchError {
  return new BenchError('unreadable-results', message, {
    details,
    remedy: "Give the trial's result.json, or verifier/reward.json or reward.txt, along with its logs.",
  });
}
