import { BenchError } from '../../model/errors';
import type { Warning } from '../../model/job';
import type { Outcome, TestGroup, TestLists, TestResult, Verdict } from '../../model/score';
import { holdsDiff, touchedPaths } from '../../patch/parse';
import { lastLines } from '../harbor/container';
import { logText } from '../harbor/logs';
import { mainReward, readRewards, type Rewards } from '../harbor/reward';
import type { TestRun } from '../harbor/test-script';
import { type GraderReport, readReports, RUNNER_LOG } from './reports';
import type { Suite } from './suite';

interface Grading {
  readonly suite: Suite;
  /** Undefined when a saved run does not say. */
  readonly patch?: Buffer;
  readonly run: TestRun;
  /** In place of those in the run's logs. */
  readonly rewards?: Rewards;
  /** Whether the candidate's code may have run, and so may be what broke the runner. Gold is never suspected. */
  readonly isSuspect: () => Promise<boolean>;
}

interface Conclusion {
  readonly outcome: Outcome;
  readonly warning?: Warning;
}

const GROUPS = { failToPass: 'f2p', passToPass: 'p2p' } as const;
const STATUSES = { PASSED: 'passed', SKIPPED: 'skipped', ERROR: 'error', FAILED: 'failed' } as const;

/** The reward decides; the reports only say why. Rejects when the runner broke through no fault of the patch. */
export async function grade(grading: Grading): Promise<Verdict> {
  const { suite, patch, run } = grading;
  const rewards = run.timedOut ? undefined : (grading.rewards ?? readRewards(run.logs));
  const reward = rewards && mainReward(rewards);
  const { grader } = readReports(run.logs);
  const failToPass = resultsOf('failToPass', suite, grader);
  const passToPass = resultsOf('passToPass', suite, grader);
  const tests = [...failToPass, ...passToPass];
  const { outcome, warning }: Conclusion =
    reward === undefined
      ? { outcome: 'timeout' }
      : reward === 1
        ? { outcome: 'resolved' }
        : await explainShortfall(grading, tests);
  return {
    resolved: reward === 1,
    outcome,
    failToPass: listsOf(failToPass),
    passToPass: listsOf(passToPass),
    // A union may list a test twice. The counts keep both, as the official ones do.
    tests: [...new Map(tests.map((test) => [`${test.group} ${test.id}`, test])).values()],
    warnings: [...(warning ? [warning] : []), ...(patch ? overwritten(patch, suite) : [])],
    reward,
    passRate: rewards?.f2p_pass_rate,
    suite: suite.name,
  };
}

async function explainShortfall(grading: Grading, tests: readonly TestResult[]): Promise<Conclusion> {
  const { logs } = grading.run;
  const { grader, agent } = readReports(logs);
  const categories = agent?.error_categories ?? [];
  const log = logText(logs, RUNNER_LOG);
  const isRejected = categories.includes('patch_apply_failure');

  const isEmpty = grading.patch !== undefined && !holdsDiff(grading.patch);
  if (isEmpty && (isRejected || !agent)) return { outcome: 'empty-patch' };
  if (isRejected) {
    const reasons = lastLines(log).flatMap((line) => /^(?:error|fatal): (.*)/.exec(line)?.[1] ?? []);
    const message = ['The patch does not apply.', ...reasons].join('\n');
    return { outcome: 'patch-failed', warning: { code: 'patch-failed', message } };
  }
  if (categories.includes('build_failure')) return { outcome: 'build-failed' };
  if (grader) {
    const ran = tests.some(({ status }) => status !== 'error' && status !== 'missing');
    return { outcome: ran ? 'unresolved' : 'no-results' };
  }

  // The official reward is 0 whether the patch crashed the runner or the runner was broken to begin with.
  const cause = categories.join(', ') || 'it wrote no report';
  if (agent?.applied === false || !(await grading.isSuspect())) {
    throw new BenchError(
      'verifier-failed',
      `The task's runner failed through no fault of the patch: ${cause}.`,
      {
        details: lastLines(log),
        remedy:
          'Check that the task folder is complete and unchanged, and that the image is the one it names.',
      },
    );
  }
  const message =
    `The task's runner stopped after it had applied the patch: ${cause}. That counts as a reward of 0. ` +
    'Score gold to tell whether the patch or the set-up is at fault.';
  return { outcome: 'no-results', warning: { code: 'runner-stopped', message } };
}

function resultsOf(group: TestGroup, suite: Suite, grader: GraderReport | undefined): TestResult[] {
  const key = GROUPS[group];
  const statuses = new Map(
    Object.entries(STATUSES).flatMap(([bucket, status]) =>
      (grader?.[key][bucket as keyof typeof STATUSES] ?? []).map((id) => [id, status] as const),
    ),
  );
  const listed = new Set(suite[group]);
  const unlisted = [...statuses.keys()].filter((id) => !listed.has(id));
  return [...suite[group], ...unlisted].map((id) => {
    const message = grader?.[`${key}_detail`][id]?.msg;
    return { id, group, status: statuses.get(id) ?? 'missing', ...(message && { message }) };
  });
}

/** LoLBench counts a skipped test as not passed. */
function listsOf(tests: readonly TestResult[]): TestLists {
  return {
    passed: tests.filter(({ status }) => status === 'passed').map(({ id }) => id),
    failed: tests.filter(({ status }) => status !== 'passed').map(({ id }) => id),
  };
}

function overwritten(patch: Buffer, { hiddenPaths }: Suite): Warning[] {
  const paths = touchedPaths(patch).filter((path) => hiddenPaths.has(path));
  if (paths.length === 0) return [];
  const message = `The hidden tests overwrite ${paths.join(', ')}, so the patch's changes there do not count.`;
  return [{ code: 'edits-overwritten', message }];
}
