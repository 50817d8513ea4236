import { type Command, Option } from 'commander';
import { type Activity, ActivityLog, importedActivity } from '../attempt/activity';
import { readTrajectoryFor } from '../attempt/activity-import';
import { Store } from '../attempt/store';
import { verdictLabel } from '../model/score';
import { assess, type Assessment } from '../review/assessment';
import { revealGold } from '../review/attempt-gold';
import { studyAttempt } from '../review/attempt-study';
import { reviewInFolder } from '../review/folder-review';
import type { Inspected } from '../review/inspection';
import { summarise } from '../review/review';
import { describeActivity, describeAttribution, describeCompletion } from './assessment-text';
import { readPatch } from './files';
import { ATTEMPT_HELP, syncIfPossible, usageError } from './inputs';
import type { Reporter } from './reporter';
import { describeInterfaces, describeMeasures, describeStatuses } from './review-text';

interface ReviewFlags {
  readonly repo?: string;
  readonly gold?: string;
  readonly patch?: string;
  readonly verdict?: 'resolved' | 'unresolved';
  readonly trajectory?: string;
  readonly task?: string;
}

export function addReviewCommand(program: Command, reporter: Reporter): void {
  const verdict = new Option('--verdict <verdict>', 'with no attempt: how the patch scored');
  program
    .command('review')
    .description('reveal gold, and show what of it was changed, read or missed, and why an attempt failed')
    .argument('[attempt]', ATTEMPT_HELP)
    .option('--trajectory <file>', "an agent's log of its steps; an attempt keeps it")
    .option('--repo <folder>', 'with no attempt: the files before either patch')
    .option('--gold <file>', 'with no attempt: the reference patch')
    .option('--patch <file>', "with no attempt: the patch to review, if not the trajectory's own")
    .option('--task <id>', "with no attempt: the run's task, when the trajectory's file holds several")
    .addOption(verdict.choices(['resolved', 'unresolved']))
    .action(async (reference: string | undefined, { trajectory, ...flags }: ReviewFlags) => {
      if (!reference) return reviewLoose({ ...flags, trajectory }, reporter);
      if (Object.keys(flags).length > 0) throw usageError(USAGE);
      return reviewStored(reference, trajectory, reporter);
    });
}

const USAGE = 'Give an attempt, or all of --repo, --gold and --patch.';

async function reviewLoose(flags: ReviewFlags, reporter: Reporter): Promise<void> {
  const { repo, gold, verdict: outcome } = flags;
  if (!repo || !gold || !(flags.patch ?? flags.trajectory)) throw usageError(USAGE);
  const trajectory =
    flags.trajectory === undefined
      ? undefined
      : await readTrajectoryFor(flags.trajectory, flags.task, reporter.job);
  const patch = flags.patch === undefined ? trajectory?.patch : await readPatch(flags.patch);
  if (patch === undefined) throw usageError(`${flags.trajectory} holds no patch, so --patch is needed.`);

  const activity: Activity | undefined = trajectory && importedActivity(trajectory);
  const result = await reviewInFolder(repo, await readPatch(gold), Buffer.from(patch), activity?.steps);
  const assessment = await assess({ ...result, activity, verdict: outcome && { outcome } }, reporter.job);
  const advice = outcome ? [] : ['If the patch failed, add --verdict unresolved to see why.'];
  reporter.result(
    { ...result.review, ...assessment },
    paragraphs(...describe(result, assessment, outcome === 'resolved'), advice),
  );
}

async function reviewStored(
  reference: string,
  trajectory: string | undefined,
  reporter: Reporter,
): Promise<void> {
  const { job } = reporter;
  const store = await Store.open();
  const attempt = await store.require(reference);
  if (trajectory !== undefined) await new ActivityLog(store, attempt).import(trajectory, job);
  await syncIfPossible(store, attempt, job);
  const gold = await revealGold(attempt, () => store.connect(), job);
  const { latest, verdict, activity, result, assessment } = await studyAttempt(store, attempt, gold, job);

  if (result.kind === 'none') {
    const { reason, interfaces } = result;
    return reporter.result(
      { ...summarise([]), ...assessment, noGold: reason, interfaces },
      paragraphs(
        [reason, ...describeInterfaces(interfaces)],
        activity ? describeActivity(assessment.activity) : [],
      ),
    );
  }
  const unscored = `${latest ? 'The files have changed since their score' : 'Not scored'}. If \`benchside score ${attempt.id}\` fails, this will say why.`;
  reporter.result(
    { ...result.review, ...assessment },
    paragraphs(
      [verdict ? verdictLabel(verdict) : unscored],
      ...describe(result, assessment, verdict?.resolved),
    ),
  );
}

function describe(
  result: Inspected,
  { activity, attribution, completed }: Assessment,
  resolved = false,
): string[][] {
  return [
    describeStatuses(result, resolved),
    describeMeasures(result.review),
    describeActivity(activity),
    completed ? describeCompletion(completed) : [],
    attribution ? describeAttribution(attribution) : [],
  ];
}

function paragraphs(...parts: string[][]): string[] {
  return parts.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1);
}
