import { captureSubmission, type Submission } from '../attempt/submission';
import type { Changes } from '../model/file';
import { listed } from '../model/text';
import type { Job, Warning } from '../model/job';
import type { QuickResult, QuickRun } from '../model/quick';
import type { Overrides } from '../model/task';
import type { Arrival } from '../runners/runner';
import type { Engine } from '../sandbox/sandbox';
import { selectionOf } from './choice';
import { type Detailed, endOf, withDetails } from './details';
import { recordFailures } from './failures';
import { invoke } from './invoke';
import { Results } from './results';
import { requireRunner, type Suite } from './suite';
import { type BuildState, WarmContainer } from './warm-container';

export interface QuickOptions {
  /** Ids of tests, and paths of files to run whole. Not empty. */
  readonly entries: readonly string[];
  /** Tested in place of the attempt's own, as gold's may be. The results then say nothing of the attempt. */
  readonly changes?: Changes;
  readonly overrides?: Overrides;
  /** Runs the tests once the files are in place and built, for one who also watches them. */
  readonly invoke?: typeof invoke;
  /** A status, as soon as it is known. Messages come with the end of the run, which may also correct it. */
  readonly onResult?: (result: QuickResult) => void;
}

export interface Finished extends Pick<Detailed, 'sources'> {
  readonly run: QuickRun;
  /** What was tested. */
  readonly patch: Buffer;
  readonly changes: Changes;
}

const FRESH_MS = 500;

/** Sources that a runner itself compiles to a folder of its own. */
const COMPILED = /\.(?:java|kt|scala|groovy|[cm]?tsx?)$|\/resources\//;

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
  const capture = (): Promise<Submission> =>
    options.changes ? standIn(suite, options.changes) : captureSubmission(attempt);
  // Read while the container is looked up. If that takes long, the files may have changed, and are read again.
  const early = capture();
  early.catch(() => undefined);
  await attempt.recordTestsShown();
  const test = async (warm: WarmContainer): Promise<Finished | undefined> => {
    const submission = await (Date.now() - startedAtMs < FRESH_MS ? early : early.then(capture, capture));
    const { changes, patch } = submission;
    const selection = selectionOf(
      options.entries,
      suite,
      (path) => changes.has(path) || facts.paths.includes(path),
    );
    const results = new Results(suite, selection);
    const onArrival = (arrival: Arrival): void => {
      const result = results.add(arrival);
      if (result) options.onResult?.(result);
    };
    await warm.follow(changes);
    const build = await warm.build(!options.changes);
    if (!options.changes && warm.mayRunOthers) return void (await warm.sandbox.remove());

    let detailed: Detailed;
    if (build.state === 'stopped') {
      const message = `The build failed, so no test ran.\n\n${endOf(build.output)}`;
      const tests = (await results.conclude([], 0, job.signal)).map((test) => ({
        ...test,
        status: 'error' as const,
        message,
      }));
      detailed = { tests, sources: new Map() };
    } else {
      const order = { suite, selection, onArrival };
      const { logs, exitCode } = await (options.invoke ?? invoke)(warm, order, job);
      const site = { suite, changes, sandbox: warm.sandbox, signal: job.signal };
      detailed = await withDetails(await results.conclude(logs, exitCode, job.signal), logs, site);
    }
    const { tests, sources } = detailed;
    if (!options.changes) await recordFailures(suite, selection, tests);
    const warnings = warningsOf(suite, submission, build.state).filter(
      ({ code }) => !options.changes || code !== 'hidden-test-touched',
    );
    return {
      run: { tests, warnings, runner: runner.name, durationMs: Date.now() - startedAtMs },
      sources,
      patch,
      changes,
    };
  };
  const isSpoiling = options.changes !== undefined && (await leavesTraces(suite, options.changes));
  const finished = await WarmContainer.use(engine, suite, { ...options, job }, (warm) =>
    test(warm).finally(() => isSpoiling && warm.sandbox.remove()),
  );
  return finished ?? runQuickly(engine, suite, options, job);
}

async function standIn({ attempt }: Suite, changes: Changes): Promise<Submission> {
  const patch = await attempt.baseline.diff(changes);
  return { changes, patch, warnings: [], isRepaired: false, isHeld: false };
}

/** What is built or installed from a file outlives it, and could pass a test for an attempt that has no such file. */
async function leavesTraces({ attempt, plan, facts }: Suite, changes: Changes): Promise<boolean> {
  const [own, known] = [(await captureSubmission(attempt)).changes, new Set(facts.paths)];
  const isAbsent = (path: string): boolean => (own.has(path) ? !own.get(path) : !known.has(path));
  const isBuilt = (path: string): boolean => plan.build?.follows(path) || COMPILED.test(path);
  return [...changes].some(([path, entry]) => entry && isAbsent(path) && isBuilt(path));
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
