import type { OpenOptions } from '../attempt/create';
import type { Store } from '../attempt/store';
import type { Job } from '../model/job';
import type { Prediction } from '../model/prediction';
import type { Task } from '../model/task';
import type { Engine } from '../sandbox/sandbox';
import type { ImportedTrajectory } from '../trajectory/read';
import { type OpenedPrediction, openPrediction } from './open-prediction';

export interface TrajectoryOptions extends Pick<OpenOptions, 'overrides' | 'onMisfit' | 'patch'> {
  /** The same run's, where its patch and results are kept apart from its steps. */
  readonly prediction?: Prediction;
}

/** Starts an attempt from an agent's run, with the patch given, or else the one that the run ended with. */
export function openTrajectory(
  store: Store,
  engine: Engine,
  task: Task,
  trajectory: ImportedTrajectory,
  { patch, prediction, ...options }: TrajectoryOptions,
  job: Job,
): Promise<OpenedPrediction> {
  const { files, model } = trajectory;
  const own = trajectory.patch === undefined ? undefined : Buffer.from(trajectory.patch);
  const run = { where: files[0] ?? '', model, ...prediction, patch: patch ?? prediction?.patch ?? own };
  return openPrediction(store, engine, task, run, { ...options, trajectory }, job);
}
