import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { Store } from '../attempt/store';
import { type Covered, coverLines, type CoverOptions } from '../lines/cover';
import { BenchError } from '../model/errors';
import type { Job } from '../model/job';
import type { Subject } from '../model/line-coverage';
import { type ListedTest, quickLabel, type QuickRun } from '../model/quick';
import { groupLabel, isFailure } from '../model/score';
import { resolveWord, within } from '../quick/choice';
import { failedTests } from '../quick/failures';
import { runQuickly } from '../quick/run';
import { readSuite, requireRunner, type Suite } from '../quick/suite';
import type { Engine } from '../sandbox/sandbox';
import { coverageDocument, describeCoverage } from './coverage-text';
import { ATTEMPT_HELP, SUITE_HELP, syncIfPossible, usageError } from './inputs';
import { EXIT_NO, plain, type Reporter, styled, table } from './reporter';
import { describeFailure, firstOf } from './score-text';

interface TestFlags {
  readonly failed?: boolean;
  readonly list?: boolean;
  readonly coverage?: string | true;
  readonly suite?: string;
  readonly quiet?: boolean;
}

const FAILURES_SHOWN = 20;

export function addTestCommand(program: Command, reporter: Reporter): void {
  program
    .command('test')
    .description('run some of the hidden tests in a warm container; the results are not official')
    .argument('<attempt>', ATTEMPT_HELP)
    .argument('[tests...]', 'ids, files, folders or unambiguous names; all the tests by default')
    .option('--failed', 'only those whose latest result, of a score or a quick run, is a failure')
    .option('--list', 'list the tests and their lines, and run nothing')
    .option(
      '--coverage [on]',
      'also measure which lines run, on the `attempt` (the default) or on `gold`, which this reveals',
    )
    .option('--suite <name>', SUITE_HELP)
    .option('-q, --quiet', "do not show the tests' output")
    .action(async (reference: string, words: string[], flags: TestFlags) => {
      const job = flags.quiet ? { ...reporter.job, output: () => undefined } : reporter.job;
      const on = subjectOf(flags);
      const store = await Store.open();
      const attempt = await store.require(reference);
      const suite = await readSuite(attempt, flags.suite, job);
      if (flags.list) return list(suite, await choose(suite, words, flags), reporter);

      const { name } = requireRunner(suite);
      const engine = await store.connect();
      await syncIfPossible(store, attempt, job);
      const entries = await choose(suite, words, flags);
      if (entries.length === 0 && flags.failed) {
        const run: QuickRun = { tests: [], warnings: [], runner: name, durationMs: 0 };
        return reporter.result({ official: false, ...run }, ['None of these tests failed when it last ran.']);
      }
      const { run, coverage } = on
        ? await cover(engine, suite, { on, entries, cacheFolder: store.cacheFolder }, job)
        : { ...(await runQuickly(engine, suite, { entries }, job)), coverage: undefined };
      reporter.result({ official: false, ...run, coverage: coverage && coverageDocument(coverage) }, [
        ...describeRun(run, on),
        ...(coverage ? ['', ...describeCoverage(coverage)] : []),
      ]);
      if (run.tests.some(isFailure) || run.tests.every(({ status }) => status === 'skipped'))
        process.exitCode = EXIT_NO;
    });
}

function subjectOf({ coverage, list }: TestFlags): Subject | undefined {
  if (coverage === undefined) return undefined;
  if (list) throw usageError('--list runs nothing, so it cannot go with --coverage.');
  if (coverage === true) return 'attempt';
  if (coverage === 'attempt' || coverage === 'gold') return coverage;
  throw usageError(`--coverage takes attempt or gold, not ${coverage}. Name tests before it.`);
}

/** Coverage on the attempt takes in gold's files only once they are no secret. */
async function cover(engine: Engine, suite: Suite, options: CoverOptions, job: Job): Promise<Covered> {
  return coverLines(engine, suite, { ...options, showsGold: await suite.attempt.isGoldRevealed() }, job);
}

async function choose(
  { attempt, tests }: Suite,
  words: readonly string[],
  flags: TestFlags,
): Promise<readonly string[]> {
  // Even the refusal of a word may name hidden tests.
  await attempt.recordTestsShown();
  const { folder } = attempt;
  const paths = new Set(words.length > 0 ? await attempt.baseline.list(folder) : []);
  const isFile = (path: string): boolean => paths.has(path);
  const named = words.flatMap((word) => resolveWord(inRepository(word, folder), tests, isFile));
  if (!flags.failed) return words.length > 0 ? named : tests.map(({ id }) => id);

  const failed = await failedTests(attempt);
  if (failed) return words.length > 0 ? within(named, failed) : failed;
  throw new BenchError('no-results', `No test of ${attempt.id} has a result yet.`, {
    remedy: 'Run the tests once without --failed, or score the attempt.',
  });
}

/** A shell completes paths from the current folder. */
function inRepository(word: string, folder: string): string {
  const path = relative(folder, resolve(word));
  const isInside = !isAbsolute(path) && path.split(sep)[0] !== '..';
  return isInside && path !== '' && existsSync(word) ? path.replaceAll(sep, '/') : word;
}

function list({ tests }: Suite, entries: readonly string[], reporter: Reporter): void {
  const known = new Map(tests.map(({ id, group, location }) => [id, { id, group, location }]));
  const chosen = entries.map((id): ListedTest => known.get(id) ?? { id });
  const rows = chosen.map(({ id, group, location }) => [
    group ? groupLabel(group) : '',
    location ? `${location.path}:${location.line}` : '',
    id,
  ]);
  reporter.result({ tests: chosen }, table(rows));
}

function describeRun(run: QuickRun, on: Subject | undefined): string[] {
  const failures = run.tests.filter(isFailure);
  return [
    ...firstOf(failures, FAILURES_SHOWN, describeFailure),
    ...run.warnings.map(({ message }) => `${styled('yellow', 'warning:')} ${plain(message)}`),
    styled(failures.length > 0 ? 'red' : 'green', `${on === 'gold' ? 'On gold: ' : ''}${quickLabel(run)}`),
  ];
}
