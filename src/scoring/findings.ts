import { benchmarkOf } from '../benchmarks/registry';
import { messageOf } from '../model/errors';
import type { Job } from '../model/job';
import type { Log, Outcome, ScoreWarning, Verdict } from '../model/score';
import type { Task } from '../model/task';
import { formatWarnings } from '../patch/format';
import { patchWarnings } from '../patch/parse';
import { findCauses } from '../reports/causes';
import { diagnose, type SourceTree } from '../reports/diagnose';
import { offloaded } from '../threads/offload';

export interface Run {
  readonly task: Task;
  readonly verdict: Verdict;
  readonly logs: readonly Log[];
  /** Absent when gold ran, or a saved run kept no patch. */
  readonly patch?: Buffer;
  readonly isGold?: boolean;
  readonly outOfMemory?: boolean;
}

export interface Findings {
  readonly verdict: Verdict;
  /** The files that locations and stacks name, as they were when the tests ran. */
  readonly sources: ReadonlyMap<string, string>;
}

export const CHECK_WITH_GOLD: ScoreWarning = {
  code: 'check-with-gold',
  message: 'Check with gold to tell a broken environment from a bad patch.',
};

const CAUSES = ['import-error', 'build-error', 'crash', 'out-of-memory', 'timeout', 'no-test-output'];
const OUTCOMES_IN_DOUBT: readonly Outcome[] = ['no-results', 'build-failed', 'timeout'];

/** Whether a warning says what stopped the tests. The environment may be behind that as well as the patch. */
export function isCause({ code }: ScoreWarning): boolean {
  return CAUSES.includes(code);
}

/** Adds messages, lines and the real cause to a verdict, which stands even if that fails. */
export async function withFindings(run: Run, tree: SourceTree | undefined, job: Job): Promise<Findings> {
  const { patch, isGold } = run;
  const { tests, sources, causes } = await readLogs(run, tree, job);
  const { resolved, outcome, warnings } = run.verdict;
  const isInexact = outcome === 'patch-failed' || warnings.some(({ code }) => code === 'patch-inexact');
  const isInDoubt = OUTCOMES_IN_DOUBT.includes(outcome) || causes.some(isCause);
  const all = [
    ...causes,
    ...warnings,
    // Git passes over a hunk with a bare header in silence.
    ...(patch ? formatWarnings(patch) : []).filter(({ code }) => isInexact || code === 'patch-bare-hunk'),
    ...(patch ? patchWarnings(patch) : []),
    ...(isInDoubt && !resolved && !isGold ? [CHECK_WITH_GOLD] : []),
  ];
  return { verdict: { ...run.verdict, tests, warnings: all }, sources };
}

interface Reading extends Pick<Verdict, 'tests'>, Pick<Findings, 'sources'> {
  readonly causes: readonly ScoreWarning[];
}

async function readLogs(run: Run, tree: SourceTree | undefined, job: Job): Promise<Reading> {
  const { task, verdict, logs, patch, outOfMemory } = run;
  const unread = { tests: verdict.tests, sources: new Map<string, string>(), causes: [] };
  if (!tree || verdict.outcome === 'patch-failed') return unread;
  job.progress('Reading the results');
  try {
    return await studyAside(job.signal, { task, verdict, logs, patch, outOfMemory }, tree);
  } catch (error) {
    job.signal.throwIfAborted();
    const message = `The tests' messages and lines could not be read. ${messageOf(error)}`;
    return { ...unread, causes: [{ code: 'no-details', message }] };
  }
}

export const studyAside = offloaded('findings', async (run: Run, tree: SourceTree): Promise<Reading> => {
  const { task, verdict, logs } = run;
  const reachesTests = (path: string): boolean => benchmarkOf(task).reachesTests?.(task, path) ?? true;
  const { tests, sources } = await diagnose(verdict.tests, logs, tree);
  const causes = await findCauses({ ...run, verdict: { ...verdict, tests }, root: tree.root, reachesTests });
  return { tests, sources, causes };
});
