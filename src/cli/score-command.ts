import { type Command, Option } from 'commander';
import { Store } from '../attempt/store';
import { WorkContainer } from '../attempt/work-container';
import type { Candidate } from '../benchmarks/benchmark';
import type { Job } from '../model/job';
import { failuresOf, type Score, type TestResult, verdictLabel } from '../model/score';
import { scoreAttempt } from '../scoring/attempt-score';
import { scoreTask } from '../scoring/score';
import {
  chooseTask,
  type OverrideFlags,
  overridesOf,
  readPatch,
  type SourceFlags,
  usageError,
  withTaskFlags,
} from './inputs';
import { EXIT_NO, plain, type Reporter, styled } from './reporter';

const FAILURES_SHOWN = 20;

interface ScoreFlags extends SourceFlags, OverrideFlags {
  readonly patch?: string;
  readonly gold?: boolean;
  readonly empty?: boolean;
  readonly suite?: string;
  readonly quiet?: boolean;
}

export function addScoreCommand(program: Command, reporter: Reporter): void {
  withTaskFlags(program.command('score'))
    .description('score an attempt, or a patch for a task, by the official procedure')
    .argument('<attempt-or-source>')
    .addOption(new Option('--patch <file>', 'score this patch').conflicts(['gold', 'empty']))
    .addOption(new Option('--gold', 'score the reference solution').conflicts('empty'))
    .option('--empty', 'score no change')
    .option('--suite <name>', "LoLBench's suite: orig, aug or union (the default)")
    .option('-q, --quiet', "do not show the tests' output")
    .action(async (target: string, flags: ScoreFlags) => {
      const job = flags.quiet ? { ...reporter.job, output: () => undefined } : reporter.job;
      const score = await scoreTarget(target, flags, job);
      reporter.result(score, describe(score));
      if (!score.resolved) process.exitCode = EXIT_NO;
    });
}

async function scoreTarget(target: string, flags: ScoreFlags, job: Job): Promise<Score> {
  const store = await Store.open();
  const options = { suite: flags.suite, overrides: overridesOf(flags) };
  const candidate = await candidateOf(flags);
  if (candidate) {
    const task = await chooseTask(store, target, flags, job);
    return (await scoreTask(await store.connect(), task, candidate, options, job)).score;
  }
  const attempt = await store.find(target);
  if (!attempt)
    throw usageError(`${target} is not an attempt. To score a task, add --patch, --gold or --empty.`);
  const engine = await store.connect();
  const work = await WorkContainer.open(engine, attempt, undefined, job);
  return (await scoreAttempt(engine, work, options, job)).score;
}

async function candidateOf({ gold, empty, patch }: ScoreFlags): Promise<Candidate | undefined> {
  if (gold) return { kind: 'gold' };
  if (empty) return { kind: 'patch', patch: Buffer.alloc(0) };
  return patch === undefined ? undefined : { kind: 'patch', patch: await readPatch(patch) };
}

function describe(score: Score): string[] {
  const failures = failuresOf(score);
  const hidden = failures.length - FAILURES_SHOWN;
  return [
    ...failures.slice(0, FAILURES_SHOWN).flatMap(describeFailure),
    ...(hidden > 0 ? [`… and ${hidden} more; --json lists them all.`] : []),
    ...score.warnings.map(({ message }) => `${styled('yellow', 'warning:')} ${plain(message)}`),
    `${styled(score.resolved ? 'green' : 'red', verdictLabel(score))}  ${styled('dim', score.task)}`,
  ];
}

function describeFailure({ id, group, status, message, stack }: TestResult): string[] {
  const frame = stack?.find(({ path }) => !path.startsWith('/'));
  const cause = [frame && `${frame.path}:${frame.line}`, message?.split('\n', 1)[0] ?? status].filter(
    Boolean,
  );
  return [
    `${styled('red', '✗')} ${group === 'failToPass' ? 'F2P' : 'P2P'} ${plain(id)}`,
    styled('dim', `      ${cause.join(': ').slice(0, 200)}`),
  ];
}
