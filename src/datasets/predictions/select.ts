import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';
import type { Prediction, Predictions } from '../../model/prediction';
import type { Rejection } from '../../model/task';
import { describeRejection, nearIds, shortList } from '../select';
import { MALFORMED } from './mistakes';
import { modelKey } from './names';

interface Wanted {
  /** May be left out when all the predictions are for one task. */
  readonly task?: string;
  readonly model?: string;
  readonly attemptNumber?: number;
}

const LIST_THEM = '`benchside predictions PATH` lists them';

/** Where several are left, it warns of its choice, or refuses to make one. */
export function selectPrediction(loaded: Predictions, wanted: Wanted, job: Job): Prediction {
  const forTask = ofTask(loaded, wanted.task);
  const tries = ofAttempt(ofModel(forTask, wanted.model), wanted.attemptNumber, job);
  // `swebench` keeps the last record of an id, and `fb` replaces an attempt's earlier record.
  const chosen = tries.at(-1)!;
  if (tries.length > 1) {
    const message = `There are ${tries.length} predictions for ${subject(tries)}. As in the harness, the last counts: ${chosen.where}.`;
    job.warn({ code: 'duplicate-prediction', message });
  }
  for (const { where, reason, id } of loaded.rejected) {
    if (id === undefined || id !== chosen.task) continue;
    job.warn({
      code: 'rejected',
      message: `Another prediction for ${id} could not be read. ${where}: ${reason}`,
    });
  }
  if (chosen.warning) job.warn(chosen.warning);
  return chosen;
}

function ofTask({ predictions, rejected }: Predictions, task: string | undefined): readonly Prediction[] {
  if (predictions.length === 0) throw unreadable('No prediction could be read.', rejected);
  const ids = distinct(predictions.flatMap((each) => each.task ?? []));
  if (task === undefined) {
    if (ids.length <= 1) return predictions;
    throw new BenchError('task-required', `These predictions are for ${ids.length} tasks.`, {
      details: shortList(ids),
      remedy: `Choose one with --task ID; ${LIST_THEM}.`,
    });
  }
  if (ids.includes(task)) return predictions.filter((each) => each.task === task);
  const broken = rejected.filter(({ id }) => id === task);
  if (broken.length > 0) throw unreadable(`The prediction for ${task} could not be read.`, broken);
  const unnamed = predictions.filter((each) => each.task === undefined);
  if (unnamed.length > 0) return unnamed;

  const near = nearIds(task, ids).map((id) => `Did you mean ${id}?`);
  const unknown = rejected.filter(({ id }) => id === undefined).map(describeRejection);
  throw new BenchError('unknown-prediction', `There is no prediction for ${task}.`, {
    details: [
      ...shortList(near.length > 0 || ids.length > 1 ? near : [`There is only ${ids[0]}.`]),
      ...shortList(unknown),
    ],
    remedy: `Choose a task that has one; ${LIST_THEM}.`,
  });
}

function ofModel(predictions: readonly Prediction[], model: string | undefined): readonly Prediction[] {
  const models = new Map(
    predictions.map((each) => [modelKey(each.model), each.model ?? `none named, in ${each.where}`]),
  );
  if (model === undefined) {
    if (models.size === 1) return predictions;
    throw new BenchError(
      'model-required',
      `${models.size} models have a prediction for ${subject(predictions)}.`,
      {
        details: [...models.values()],
        remedy: 'Choose one with --model NAME, or name its file or folder.',
      },
    );
  }
  if (models.has(modelKey(model)))
    return predictions.filter((each) => modelKey(each.model) === modelKey(model));
  throw new BenchError(
    'unknown-prediction',
    `The model ${model} has no prediction for ${subject(predictions)}.`,
    {
      details: [...models.values()],
      remedy: 'Give one of these to --model, or leave it out.',
    },
  );
}

function ofAttempt(predictions: readonly Prediction[], wanted: number | undefined, job: Job): Prediction[] {
  const numberOf = ({ attemptNumber }: Prediction): number => attemptNumber ?? 1;
  const numbers = distinct(predictions.map(numberOf)).sort((a, b) => a - b);
  const chosen = predictions.filter((each) => numberOf(each) === (wanted ?? numbers[0]));
  if (chosen.length === 0) {
    throw new BenchError('unknown-prediction', `There is no attempt ${wanted} at ${subject(predictions)}.`, {
      remedy: `Give --attempt-number one of: ${numbers.join(', ')}.`,
    });
  }
  if (wanted === undefined && numbers.length > 1) {
    const message =
      `There are ${numbers.length} attempts at ${subject(predictions)}, and this is the first (${chosen.at(-1)?.where}). ` +
      `Choose another with --attempt-number: ${numbers.slice(1).join(', ')}.`;
    job.warn({ code: 'several-attempts', message });
  }
  return chosen;
}

function unreadable(message: string, rejected: readonly Rejection[]): BenchError {
  return new BenchError(MALFORMED, message, {
    details: shortList(rejected.map(describeRejection)),
    remedy: 'Correct it, or get a fresh copy of the run.',
  });
}

function subject([first]: readonly Prediction[]): string {
  return first?.task ?? 'the task';
}

function distinct<T>(values: readonly T[]): T[] {
  return [...new Set(values)];
}
