import { keepTrajectory, readTrajectoryFor } from '../attempt/activity-import';
import type { Attempt } from '../attempt/attempt';
import { createAttempt, type OpenOptions } from '../attempt/create';
import type { Store } from '../attempt/store';
import { captureSubmission } from '../attempt/submission';
import type { WorkContainer } from '../attempt/work-container';
import { benchmarkOf } from '../benchmarks/registry';
import { explain } from '../model/errors';
import type { Job } from '../model/job';
import type { Prediction, SavedResults } from '../model/prediction';
import type { Task } from '../model/task';
import type { SourceTree } from '../reports/diagnose';
import type { Engine } from '../sandbox/sandbox';
import type { ImportedTrajectory } from '../trajectory/read';
import { attemptTree } from './attempt-tree';
import { type PastScore, recordScore } from './history';
import { patchDigest } from './score';
import { scoreSaved } from './saved-score';

export interface OpenedPrediction {
  readonly work: WorkContainer;
  /** The results that its run saved. */
  readonly imported?: PastScore;
}

export interface PredictionOptions extends Pick<OpenOptions, 'overrides' | 'onMisfit'> {
  /** In place of the one that the prediction names. */
  readonly trajectory?: ImportedTrajectory;
}

/** Starts an attempt from someone else's try: its patch applied, its results and steps imported, and gold revealed. */
export async function openPrediction(
  store: Store,
  engine: Engine,
  task: Task,
  prediction: Prediction,
  { trajectory, ...options }: PredictionOptions,
  job: Job,
): Promise<OpenedPrediction> {
  const { patch, results, where, model, attemptNumber } = prediction;
  const hasGold = (await benchmarkOf(task).gold(task)).kind !== 'none';
  let imported: PastScore | undefined;
  const finish = async (attempt: Attempt, job: Job): Promise<void> => {
    if (hasGold) await attempt.recordReveal();
    if (!patch) job.warn({ code: 'empty-patch', message: `${where} has no patch, so no file is changed.` });
    const run = trajectory ?? (await trajectoryOf(prediction, task, job));
    if (run) await keepTrajectory(attempt, run, job);
    try {
      imported = results && (await importResults(attempt, task, prediction, results, job));
    } catch (error) {
      job.signal.throwIfAborted();
      const message = `The run's results were not imported, so score it here. ${explain(error).message}`;
      job.warn({ code: 'not-imported', message });
    }
  };
  const opening = { ...options, patch, prediction: { where, model, attemptNumber }, finish };
  return { work: await createAttempt(store, engine, task, opening, job), imported };
}

/** A patch is worth opening even if its steps cannot be read. */
async function trajectoryOf(
  { trajectory }: Prediction,
  task: Task,
  job: Job,
): Promise<ImportedTrajectory | undefined> {
  try {
    return trajectory === undefined ? undefined : await readTrajectoryFor(trajectory, task.id, job);
  } catch (error) {
    job.signal.throwIfAborted();
    job.warn({
      code: 'not-imported',
      message: `The run's steps were not imported. ${explain(error).message}`,
    });
    return undefined;
  }
}

async function importResults(
  attempt: Attempt,
  task: Task,
  { patch, attemptNumber }: Prediction,
  results: SavedResults,
  job: Job,
): Promise<PastScore> {
  job.progress('Importing the results');
  const submission = await captureSubmission(attempt);
  const treeOf = (suite?: string): Promise<SourceTree> =>
    attemptTree(attempt, task, submission.changes, suite);
  const saved = { logs: await results.read(), patch };
  const scored = await scoreSaved(task, saved, { savedAt: results.savedAt, treeOf }, job);
  // Git words the same change differently from the agent. The score is of the change, and so is not yet stale.
  const scoredPatch = patch && (submission.isRepaired ? patch : submission.patch);
  const score = { ...scored.score, attemptNumber, patchSha256: scoredPatch && patchDigest(scoredPatch) };
  return recordScore(attempt, { ...submission, patch: scoredPatch ?? Buffer.alloc(0) }, { ...scored, score });
}
