import type { BenchError } from '../../model/errors';
import type { Log, Verdict } from '../../model/score';
import { holdsDiff } from '../../patch/parse';
import { readOutcomes } from '../../reports/outcomes';
import type { SavedRun, Verified } from '../benchmark';
import { mainReward, type Rewards } from './reward';
import type { HarborTask } from './task';
import { noReward, readSavedTrial } from './trial';

const NO_TESTS = { passed: [], failed: [] };

/**
 * Only a verifier that ran out of time has no rewards. Harbor knows no groups, so every test counts as one that the
 * solution must make pass.
 */
export function verdictOf(rewards: Rewards | undefined, logs: readonly Log[], isEmpty: boolean): Verdict {
  const reward = rewards && mainReward(rewards);
  const tests = readOutcomes(logs).map((test) => ({ ...test, group: 'failToPass' as const }));
  const ids = (statuses: RegExp): string[] => tests.filter((t) => statuses.test(t.status)).map((t) => t.id);
  const shortfall = isEmpty ? 'empty-patch' : 'unresolved';
  return {
    resolved: reward === 1,
    outcome: !rewards ? 'timeout' : reward === 1 ? 'resolved' : shortfall,
    failToPass: { passed: ids(/passed/), failed: ids(/failed|error|missing/) },
    passToPass: NO_TESTS,
    tests,
    warnings: [],
    reward,
  };
}

export function gradeSaved({ id }: HarborTask, { logs, patch }: SavedRun): Verdict {
  const { rewards, timedOut, warnings } = readSavedTrial(id, logs);
  if (!rewards && !timedOut) throw noReward();
  return { ...verdictOf(rewards, logs, patch !== undefined && !holdsDiff(patch)), warnings };
}

export function rejected({ message, details }: BenchError): Verified {
  return {
    verdict: {
      resolved: false,
      outcome: 'patch-failed',
      failToPass: NO_TESTS,
      passToPass: NO_TESTS,
      tests: [],
      warnings: [{ code: 'patch-failed', message: [message, ...details].join('\n') }],
    },
    logs: [{ name: 'patch.log', text: `${details.join('\n')}\n` }],
  };
}
