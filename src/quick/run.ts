import { captureSubmission, type Submission } from '../attempt/submission';
import { listed } from '../benchmarks/featurebench/warnings';
import { collectLogs } from '../benchmarks/harbor/logs';
import { BenchError } from '../model/errors';
import type { Job, Warning } from '../model/job';
import type { QuickResult, QuickRun } from '../model/quick';
import type { Log } from '../model/score';
import type { Overrides } from '../model/task';
import { commandLine } from '../runners/command';
import type { Invocation } from '../runners/runner';
import type { Engine } from '../sandbox/sandbox';
import { selectionOf } from './choice';
import { type Detailed, endOf, withDetails } from './details';
import { recordFailures } from './failures';
import { Results } from './results';
import { requireRunner, type Suite } from './suite';
import { Transcript } from './transcript';
import { type BuildState, WarmContainer } from './warm-container';

export interface QuickOptions {
  /** Ids of tests, and paths of files to run whole. Not empty. */
  readonly entries: readonly string[];
  readonly overrides?: Overrides;
  /** A status, as soon as it is known. Messages come with the end of the run, which may also correct it. */
  readonly onResult?: (result: QuickResult) => void;
}

export interface Finished extends Pick<Detailed, 'sources'> {
  readonly run: QuickRun;
  /** What was tested. */
  readonly patch: Buffer;
}

const RUN_MARKER = '/opt/.benchside/state/run';
const NOT_STARTED = [126, 127];

/** Runs some of the hidden tests on the mirror as it stands. It touches neither the work container nor the scores. */
export async function runQuickly(
  engine: Engine,
  suite: Suite,
  options: QuickOptions,
  job: Job,
): Promise<Finished> {
  const runner = requireRunner(suite);
  const { attempt, facts } = suite;
  const startedAtMs = Date.now();
  await attempt.recordTestsShown();
  return WarmContainer.use(engine, suite, { ...options, job }, async (warm) => {
    const submission = await captureSubmission(attempt);
    const { changes, patch } = submission;
    const selection = selectionOf(
      options.entries,
      suite,
      (path) => changes.has(path) || facts.paths.includes(path),
    );
    const results = new Results(suite, selection);
    await warm.follow(changes);
    const build = await warm.build();

    let detailed: Detailed;
    if (build.state === 'stopped') {
      const message = `The build failed, so no test ran.\n\n${endOf(build.output)}`;
      const tests = (await results.conclude([])).map((test) => ({
        ...test,
        status: 'error' as const,
        message,
      }));
      detailed = { tests, sources: new Map() };
    } else {
      const read = runner.reader(facts);
      const onLine = (line: string): void => {
        for (const result of read(line).map((arrival) => results.add(arrival)))
          if (result) options.onResult?.(result);
      };
      const logs = await invoke(
        warm,
        runner.invocation(facts, selection),
        { onLine, root: attempt.record.root },
        job,
      );
      const site = { suite, changes, sandbox: warm.sandbox, signal: job.signal };
      detailed = await withDetails(await results.conclude(logs), logs, site);
    }
    const { tests, sources } = detailed;
    await recordFailures(attempt, selection, tests);
    const warnings = warningsOf(suite, submission, build.state);
    return {
      run: { tests, warnings, runner: runner.name, durationMs: Date.now() - startedAtMs },
      sources,
      patch,
    };
  });
}

/** Returns each command's output, and then the reports. */
async function invoke(
  warm: WarmContainer,
  { commands, reports = [] }: Invocation,
  { onLine, root }: { onLine: (line: string) => void; root: string },
  job: Job,
): Promise<Log[]> {
  job.progress('Running the tests');
  if (reports.length > 0) await warm.run({ argv: ['touch', RUN_MARKER] }, new Transcript());
  const logs: Log[] = [];
  for (const command of commands) {
    job.output(`$ ${commandLine(command).slice(0, 500)}\n`);
    const transcript = new Transcript(onLine);
    const exitCode = await warm.run(command, transcript);
    const text = transcript.end();
    if (NOT_STARTED.includes(exitCode) && text.length < 500) {
      throw new BenchError(
        'runner-missing',
        `${command.argv[0]} could not be started in the task's container.`,
        {
          details: [endOf(text)],
          remedy: 'Check that your patch has not removed it. Otherwise, score the attempt instead.',
        },
      );
    }
    logs.push({ name: `output-${logs.length + 1}.txt`, text });
  }
  if (reports.length === 0) return logs;
  const patterns = reports.flatMap((pattern) => ['-o', '-path', pattern.replace(/^\./, () => root)]).slice(1);
  const find = [root, '(', ...patterns, ')', '-newer', RUN_MARKER];
  return [...logs, ...(await collectLogs(warm.sandbox, { folder: root, find }, job.signal))];
}

function warningsOf(
  { hidden }: Suite,
  { changes, warnings, isHeld }: Submission,
  build: BuildState,
): Warning[] {
  const replaced = [...changes.keys()].filter((path) => hidden.has(path));
  const when = (holds: boolean, code: string, message: string): Warning[] =>
    holds ? [{ code, message }] : [];
  return [
    ...warnings.filter(({ code }) => code === 'not-submitted'),
    ...when(
      isHeld,
      'patch-held',
      'The patch that this attempt was opened with did not apply, so the tests ran without it.',
    ),
    ...when(
      replaced.length > 0,
      'hidden-test-touched',
      `The hidden tests ran in place of your version of ${listed(replaced)}.`,
    ),
    ...when(
      build === 'flawed',
      'build-step-failed',
      "One of the task's set-up steps failed, so the tests may have run on an earlier build.",
    ),
  ];
}
