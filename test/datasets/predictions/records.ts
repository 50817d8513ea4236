import { join } from 'node:path';
import { loadPredictions } from '../../../src/datasets/predictions/load';
import { quietJob } from '../../../src/model/job';
import { tempFolder } from '../../support/folders';
import { newFile } from '../../tasks/harbor';

export const A = 'acme__shop-1';
export const B = 'acme__shop-2';

/** A patch that `told` calls by this word. */
export const diff = (word) => newFile('a.py', word);

export const record = (id, word, more = {}) => ({
  instance_id: id,
  model_name_or_path: 'acme/coder',
  model_patch: diff(word),
  ...more,
});

export async function loadPath(path) {
  const warnings = [];
  const loaded = await loadPredictions(path, quietJob({ warn: ({ code }) => warnings.push(code) }));
  return { ...loaded, warnings };
}

export const loadFile = (content, name = 'preds.jsonl') =>
  loadPath(join(tempFolder({ [name]: content }), name));

/** A line for each prediction, such as `acme__shop-1 acme/coder #2 +word resolved`. */
export const told = ({ predictions }) =>
  predictions.map(({ task, model, attemptNumber, patch, results }) =>
    [
      task,
      model,
      attemptNumber && `#${attemptNumber}`,
      patch && (/^\+\w+/m.exec(patch.toString())?.[0] ?? 'no diff'),
      results && { true: 'resolved', false: 'unresolved', undefined: 'logs' }[results.resolved],
    ]
      .filter(Boolean)
      .join(' '),
  );
