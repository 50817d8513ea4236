import type { Command } from 'commander';
import { Store } from '../attempt/store';
import { captureSubmission } from '../attempt/submission';
import type { FileReview, InterfaceReview, Review } from '../model/review';
import { revealGold } from '../review/attempt-gold';
import { reviewAttempt } from '../review/attempt-review';
import { reviewInFolder } from '../review/folder-review';
import { summarise } from '../review/review';
import { coveredLabel, isMiss, ratesLabel, statusLabel } from '../review/wording';
import { isCurrent, latestScore } from '../scoring/history';
import { readPatch } from './files';
import { ATTEMPT_HELP, syncIfPossible, usageError } from './inputs';
import { plain, type Reporter, styled, table } from './reporter';

interface ReviewFlags {
  readonly repo?: string;
  readonly gold?: string;
  readonly patch?: string;
}

export function addReviewCommand(program: Command, reporter: Reporter): void {
  program
    .command('review')
    .description('reveal gold, and show which of its files and functions a patch changed')
    .argument('[attempt]', ATTEMPT_HELP)
    .option('--repo <folder>', 'with no attempt: the files before either patch')
    .option('--gold <file>', 'with no attempt: the reference patch')
    .option('--patch <file>', 'with no attempt: the patch to review')
    .action(async (reference: string | undefined, { repo, gold, patch }: ReviewFlags) => {
      if (reference && !repo && !gold && !patch) return reviewStored(reference, reporter);
      if (reference || !repo || !gold || !patch)
        throw usageError('Give an attempt, or all of --repo, --gold and --patch.');
      const review = await reviewInFolder(repo, await readPatch(gold), await readPatch(patch));
      reporter.result(review, describe(review, false));
    });
}

async function reviewStored(reference: string, reporter: Reporter): Promise<void> {
  const store = await Store.open();
  const attempt = await store.require(reference);
  await syncIfPossible(store, attempt, reporter.job);
  const gold = await revealGold(attempt, () => store.connect(), reporter.job);
  const [{ patch, changes, warnings }, latest] = await Promise.all([
    captureSubmission(attempt),
    latestScore(attempt),
  ]);
  for (const warning of warnings) reporter.job.warn(warning);
  const result = await reviewAttempt(attempt, gold, changes);
  if (result.kind === 'gold') {
    const resolved = latest !== undefined && latest.score.resolved && isCurrent(latest.score, patch);
    return reporter.result(result.review, describe(result.review, resolved));
  }
  const { reason, interfaces } = result;
  reporter.result({ ...summarise([]), noGold: reason, interfaces }, [
    reason,
    ...describeInterfaces(interfaces),
  ]);
}

function describe(review: Review, resolved: boolean): string[] {
  const line = ({ status, added }: FileReview, name: string): string => {
    const style = status === 'modified' ? 'green' : isMiss(status) && !resolved ? 'red' : 'yellow';
    const label = statusLabel(status, resolved).padEnd(resolved ? 14 : 9);
    return `${styled(style, label)}${plain(name)}${added ? styled('dim', ' (new)') : ''}`;
  };
  const { file, function: functions } = review.metricsIncludingAdded.modification;
  return [
    ...review.files.flatMap((entry) => [
      line(entry, entry.path),
      ...review.functions
        .filter(({ path }) => path === entry.path)
        .map((item) => line(item, `  ${item.name}`)),
    ]),
    '',
    ...table([
      ['Gold files', coveredLabel(review.files), ratesLabel(file)],
      ['Gold functions', coveredLabel(review.functions), ratesLabel(functions)],
    ]),
  ];
}

function describeInterfaces(interfaces: readonly InterfaceReview[]): string[] {
  return table(
    interfaces.map(({ name, location }) =>
      location ? ['defined', name, `${location.path}:${location.line}`] : ['missing', name, ''],
    ),
  );
}
