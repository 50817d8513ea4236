import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Command } from 'commander';
import { Store } from '../attempt/store';
import { BenchError } from '../model/errors';
import { type ListedTest, quickLabel, type QuickRun } from '../model/quick';
import { groupLabel, isFailure } from '../model/score';
import { resolveWord, within } from '../quick/choice';
import { failedTests } from '../quick/failures';
import { runQuickly } from '../quick/run';
import { readSuite, requireRunner, type Suite } from '../quick/suite';
import { ATTEMPT_HELP, SUITE_HELP, syncIfPossible } from './inputs';
import { EXIT_NO, plain, type Reporter, styled, table } from './reporter';
import { describeFailure, firstOf } from './score-text';

interface TestFlags {
  readonly failed?: boolean;
  readonly list?: boolean;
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
    .option('--suite <name>', SUITE_HELP)
    .option('-q, --quiet', "do not show the tests' output")
    .action(async (reference: string, words: string[], flags: TestFlags) => {
      const job = flags.quiet ? { ...reporter.job, output: () => undefined } : reporter.job;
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
      const { run } = await runQuickly(engine, suite, { entries }, job);
      reporter.result({ official: false, ...run }, describeRun(run));
      if (run.tests.some(isFailure) || run.tests.every(({ status }) => status === 'skipped'))
        process.exitCode = EXIT_NO;
    });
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

function describeRun(run: QuickRun): string[] {
  const failures = run.tests.filter(isFailure);
  return [
    ...firstOf(failures, FAILURES_SHOWN, describeFailure),
    ...run.warnings.map(({ message }) => `${styled('yellow', 'warning:')} ${plain(message)}`),
    styled(failures.length > 0 ? 'red' : 'green', quickLabel(run)),
  ];
}
