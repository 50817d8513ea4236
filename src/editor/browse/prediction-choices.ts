import { setImmediate } from 'node:timers/promises';
import type { Prediction } from '../../model/prediction';
import { counted } from '../../model/text';
import { holdsDiff, touchedPaths } from '../../patch/parse';

export interface PredictionChoice {
  readonly prediction: Prediction;
  readonly verdict?: 'unresolved' | 'resolved';
  /** All that tells it from the others, but its task. */
  readonly facts: readonly string[];
}

const ORDER: PredictionChoice['verdict'][] = ['unresolved', undefined, 'resolved'];

/** Failures first, and otherwise in the run's order. */
export async function predictionChoices(
  predictions: readonly Prediction[],
  signal: AbortSignal,
): Promise<PredictionChoice[]> {
  const choices: PredictionChoice[] = [];
  const counts = new Map<string, number>();
  for (const name of predictions.map(nameOf)) counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const prediction of predictions) {
    // The patches of a run can come to hundreds of megabytes.
    await setImmediate();
    signal.throwIfAborted();
    choices.push(choiceOf(prediction, counts.get(nameOf(prediction)) !== 1));
  }
  return choices.sort((a, b) => ORDER.indexOf(a.verdict) - ORDER.indexOf(b.verdict));
}

function nameOf({ task, model, attemptNumber }: Prediction): string {
  return JSON.stringify([task, model, attemptNumber]);
}

function choiceOf(prediction: Prediction, hasNamesake: boolean): PredictionChoice {
  const { model, attemptNumber, patch, results, where } = prediction;
  const verdict = results?.resolved === undefined ? undefined : results.resolved ? 'resolved' : 'unresolved';
  const facts = [
    verdict,
    attemptNumber && `attempt ${attemptNumber}`,
    patchSize(patch),
    model,
    hasNamesake && where,
  ];
  return { prediction, verdict, facts: facts.flatMap((fact) => fact || []) };
}

function patchSize(patch: Buffer | undefined): string {
  if (!patch || !holdsDiff(patch)) return 'no patch';
  const files = touchedPaths(patch).length;
  if (files === 0) return counted(patch.length, 'byte');
  const text = patch.toString('latin1');
  const lines = (mark: RegExp): number => text.match(mark)?.length ?? 0;
  return `${counted(files, 'file')} +${lines(/^\+(?!\+\+ )/gm)} −${lines(/^-(?!-- )/gm)}`;
}
