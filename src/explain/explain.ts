import type { Attempt } from '../attempt/attempt';
import { captureSubmission } from '../attempt/submission';
import { benchmarkOf } from '../benchmarks/registry';
import { BenchError } from '../model/errors';
import type { Files } from '../model/file';
import type { Job } from '../model/job';
import type { Score } from '../model/score';
import { revealGold } from '../review/attempt-gold';
import type { Engine } from '../sandbox/sandbox';
import { checkEnvironment, conclude } from '../scoring/checks';
import { patchDigest, requireScorable } from '../scoring/score';
import type { Explained, Explanation } from './explanation';
import { fixOf, linkTests, sortUnits } from './findings';
import { Hybrids } from './graft/hybrids';
import { measureLinks } from './links';
import { search } from './search';
import { failingTestsOf, quickSuiteOf, standingOf } from './standing';
import { storeExplanation } from './stored';
import { suspicionOf } from './suspicion';
import { type Bench, type TrialOptions, Trials } from './trials';
import { explainedSummary, resolvedSummary, undecidedSummary } from './wording';

export const DEFAULT_BUDGET = 60;

export interface ExplainOptions extends Partial<TrialOptions> {
  /** The store's, where the coverage tool is kept. */
  readonly cacheFolder: string;
}

type Found = Partial<Explanation> &
  Pick<Explanation, 'outcome' | 'summary'> &
  Partial<Pick<Explained, 'fixed'>>;

/** Of more failures than this, most have one cause. The official score brings in any that have another. */
const MOST_WATCHED = 200;

/**
 * Finds which of gold's changes the mirror's files need in order to resolve, and keeps the answer on the attempt. That
 * reveals gold. It changes no file, work container or score of the attempt.
 */
export async function explainAttempt(
  engine: Engine,
  attempt: Attempt,
  given: ExplainOptions,
  job: Job,
): Promise<Explained> {
  const started = new Date();
  const task = await attempt.task();
  requireScorable(task);
  const submission = await captureSubmission(attempt);
  const { patch, changes, isHeld } = submission;
  if (isHeld) {
    throw new BenchError(
      'patch-held',
      'The patch that this attempt was opened with did not apply, so no test ran on it.',
      {
        remedy: 'Apply what fits of it in the editor, or open it again with --repair, and then explain that.',
      },
    );
  }
  const gold = await revealGold(attempt, () => Promise.resolve(engine), job);
  if (gold.kind === 'none') {
    throw new BenchError('no-gold', `There is no gold to explain a failure by. ${gold.reason}`, {
      remedy: "Read the failing tests' messages, which a score shows.",
    });
  }

  const overrides = { ...attempt.record.overrides, ...given.overrides };
  const { score, sources } = await standingOf(
    engine,
    attempt,
    submission,
    { suite: given.suite, overrides },
    job,
  );
  const options = { ...given, overrides, suite: score.suite, budget: given.budget ?? DEFAULT_BUDGET };
  const base = await attempt.baseline.read([...changes.keys(), ...gold.changes.keys()]);
  const hybrids = await Hybrids.between(base, changes, gold.changes);
  const { fixed = [], ...found }: Found = score.resolved
    ? {
        outcome: 'resolved',
        summary: resolvedSummary(hybrids.units),
        ...sortUnits(hybrids, []),
        minimal: true,
      }
    : await investigate({ engine, attempt, task, hybrids }, { score, base }, options, job);

  const explanation: Explanation = {
    ...{ needed: [], harmful: [], unneeded: [], minimal: false, tests: [], patch: '', warnings: [] },
    runs: { quick: 0, official: 0 },
    ...found,
    patchSha256: patchDigest(patch),
    suite: score.suite,
    startedAt: started.toISOString(),
    durationMs: Date.now() - started.getTime(),
  };
  const explained = { explanation, fixed, sources };
  await storeExplanation(attempt, explained);
  return explained;
}

async function investigate(
  partial: Bench,
  { score, base }: { readonly score: Score; readonly base: Files },
  options: ExplainOptions & TrialOptions,
  job: Job,
): Promise<Found> {
  const bench = { ...partial, suite: await quickSuiteOf(partial.attempt, options.suite, job) };
  const { hybrids } = bench;
  const failures = failingTestsOf(score, bench.suite);
  const entries = [...new Set(failures.map(({ id }) => id))];
  const links = await measureLinks(bench, { ...options, entries }, job);

  const trials = new Trials(bench, options, job);
  const answer = await search(
    {
      ...suspicionOf(hybrids, links),
      failing: entries.slice(0, MOST_WATCHED),
      budget: options.budget,
      onNarrow: ({ length }) => (trials.suspects = length),
    },
    trials.judges,
  );
  const chosen = answer.outcome === 'explained' ? answer.units : [];
  const unlinked = {
    code: 'no-links',
    message: `No test is linked to the functions that it reaches. ${links.lacking}`,
  };
  const common = {
    outcome: answer.outcome,
    tests: linkTests(failures, links, chosen),
    runs: trials.runs,
    warnings: [...(links.byTest || failures.length === 0 ? [] : [unlinked]), ...trials.warnings],
  };
  switch (answer.outcome) {
    case 'undecided':
      return { ...common, summary: undecidedSummary(options.budget) };
    case 'gold-fails':
      return { ...common, summary: await whyGoldFails(bench, trials.goldScore ?? score, options, job) };
    case 'explained': {
      const sorted = { ...sortUnits(hybrids, chosen), minimal: answer.minimal };
      const summary = explainedSummary(sorted, hybrids.graft([]).size === 0);
      return { ...common, ...sorted, summary, ...(await fixOf(hybrids, base, chosen)) };
    }
  }
}

/** `score` is of gold's changes to the repository. A gold that is a script may do more. */
async function whyGoldFails(
  { engine, task }: Bench,
  score: Score,
  options: TrialOptions,
  job: Job,
): Promise<string> {
  if ((await benchmarkOf(task).gold(task)).kind !== 'script') return conclude('gold', score).message;
  const check = await checkEnvironment(engine, task, 'gold', options, job);
  return check.score.resolved
    ? "Gold resolves the task, but not by its changes to the workspace's files alone: its script also acts elsewhere in the container."
    : check.message;
}
