import { BenchError } from '../../model/errors';
import type { Log, Verdict } from '../../model/score';
import type { SavedRun } from '../benchmark';
import { TaskFolder } from '../harbor/folder';
import { logText } from '../harbor/logs';
import type { HarborTask } from '../harbor/task';
import { TEST_OUTPUT } from '../harbor/test-script';
import { noReward, readSavedTrial, unreadableTrial } from '../harbor/trial';
import { verdictOf } from '../harbor/verdict';
import { type GraderReport, readReports, RUNNER_LOG, summaryIn } from './reports';
import { DEFAULT_SUITE, readSuite, type Suite } from './suite';
import { grade } from './verdict';

const NO_DETAILS = {
  code: 'no-details',
  message: "These files give the reward, but no test's result. Add the verifier's grader_report.json.",
};

export async function gradeSaved({ id, spec }: HarborTask, saved: SavedRun): Promise<Verdict> {
  const logs = saved.logs.map(underItsOwnName);
  const trial = readSavedTrial(id, logs);
  const summary = logs.map(({ text }) => summaryIn(text)).find(Boolean);
  // The task's script makes its reward of the report's `resolved`.
  const rewards =
    trial.rewards ?? (summary && !trial.timedOut ? { reward: Number(summary.resolved) } : undefined);
  if (!rewards && !trial.timedOut) throw noReward();

  const { grader, agent } = readReports(logs);
  const has = (name: string): boolean => logText(logs, name) !== undefined;
  // With nothing submitted, the script writes a reward of 0 and never starts the runner.
  const isUnsubmitted = has(TEST_OUTPUT) && !has(RUNNER_LOG) && !agent && rewards?.applied === 0;
  const hasStopped = agent ? agent.error_categories.length > 0 : has(RUNNER_LOG) && rewards?.reward !== 1;
  if (rewards && !grader && !hasStopped && !isUnsubmitted) {
    const verdict = verdictOf(rewards, [], false);
    return { ...verdict, passRate: rewards.f2p_pass_rate, warnings: [NO_DETAILS, ...trial.warnings] };
  }

  const verdict = await grade({
    suite: await suiteOf(new TaskFolder(spec.hostPath), summary?.suite, grader),
    patch: saved.patch ?? (isUnsubmitted ? Buffer.alloc(0) : undefined),
    run: { ...trial, logs },
    rewards,
    isSuspect: () => Promise.resolve(true),
  }).catch((error: unknown) => {
    if (!(error instanceof BenchError)) throw error;
    throw new BenchError('unreadable-results', error.message, {
      details: error.details,
      remedy: 'Score the patch here.',
    });
  });
  return { ...verdict, warnings: [...verdict.warnings, ...trial.warnings] };
}

/** A report that is given alone may have been renamed. Only the grader's lists tests. */
function underItsOwnName(log: Log): Log {
  const summary = summaryIn(log.text);
  return summary
    ? { ...log, name: 'PASSED' in summary.f2p ? 'grader_report.json' : 'agent_report.json' }
    : log;
}

/** Some runners do not name the suite, but their report lists its tests. */
async function suiteOf(
  folder: TaskFolder,
  named: string | undefined,
  grader: GraderReport | undefined,
): Promise<Suite> {
  const suites = await Promise.all(
    (named ? [named] : [DEFAULT_SUITE, 'orig', 'aug']).map((name) => readSuite(folder, name)),
  );
  const reported = new Set(
    grader && [grader.f2p, grader.p2p].flatMap((group) => Object.values(group).flat()),
  );
  const idsOf = (suite: Suite): string[] => [...suite.failToPass, ...suite.passToPass];
  const suite = suites.find((each) => idsOf(each).every((id) => reported.has(id))) ?? suites[0]!;
  if (reported.size === 0 || idsOf(suite).some((id) => reported.has(id))) return suite;
  throw unreadableTrial("The grader's report has none of this task's tests, so it is of another task.");
}
