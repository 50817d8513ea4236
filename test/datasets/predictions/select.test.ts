import assert from 'node:assert/strict';
import { selectPrediction } from '../../../src/datasets/predictions/select';
import { quietJob } from '../../../src/model/job';
import { tempFolder } from '../../support/folders';
import { idOf, jsonl } from '../rows';
import { A, B, diff, loadPath, record } from './records';

/** Gives the index of the choice, and then the warnings. */
function choose(predictions, wanted = {}, rejected = []) {
  const warnings = [];
  const loaded = {
    predictions: predictions.map((each, index) => ({ ...each, where: `${index}` })),
    rejected,
  };
  const job = quietJob({ warn: ({ code, message }) => warnings.push(`${code}: ${message}`) });
  return [selectPrediction(loaded, wanted, job).where, ...warnings].join(' ');
}

describe('Choosing a prediction', () => {
  it('needs a task only where there are several', () => {
    assert.equal(choose([{ task: A }]), '0');
    assert.equal(choose([{ task: A }, { task: B }], { task: B }), '1');
    assert.throws(() => choose([{ task: A }, { task: B }]), { code: 'task-required', details: [A, B] });
  });

  it('lets a bare patch serve a task that has none of its own', () => {
    assert.equal(choose([{}, { task: A }], { task: B }), '0');
    assert.equal(choose([{}, { task: A }], { task: A }), '1');
  });

  it('takes the first of several attempts, and says how to take another', () => {
    const attempts = [3, 2].map((attemptNumber) => ({ task: A, attemptNumber }));
    assert.match(choose(attempts), /^1 several-attempts: .*--attempt-number: 3\.$/);
    assert.equal(choose(attempts, { attemptNumber: 3 }), '0');
    assert.throws(() => choose(attempts, { attemptNumber: 1 }), {
      code: 'unknown-prediction',
      remedy: /2, 3/,
    });
    assert.equal(choose([{ task: A }], { attemptNumber: 1 }), '0');
  });

  it('refuses to choose among models, and knows one by the name of its folder too', () => {
    const models = ['acme/coder', 'other'].map((model) => ({ task: A, model }));
    assert.throws(() => choose(models), {
      code: 'model-required',
      details: ['acme/coder', 'other'],
      remedy: /--model/,
    });
    assert.equal(choose(models, { model: 'acme__coder' }), '0');
    assert.throws(() => choose(models, { model: 'coder' }), { code: 'unknown-prediction' });
  });

  it('takes the last of plain duplicates, with a warning', () => {
    assert.match(choose([{ task: A }, { task: A }]), /^1 duplicate-prediction: /);
  });

  it('suggests ids for an unknown one', () => {
    assert.throws(() => choose([{ task: A }, { task: B }], { task: 'shop-2' }), {
      code: 'unknown-prediction',
      details: [`Did you mean ${B}?`],
    });
  });

  it('suggests ids for a mistyped one', () => {
    assert.throws(() => choose([{ task: A }], { task: 'acme_shop-1' }), { details: [`Did you mean ${A}?`] });
  });

  it('gives the reason when the record of a task was rejected', () => {
    const rejected = [{ where: 'line 2', reason: 'It is bad.', id: B }];
    const failure = { code: 'malformed-prediction', details: ['line 2: It is bad.'] };
    assert.throws(() => choose([{ task: A }], { task: B }, rejected), failure);
    assert.throws(() => choose([], {}, rejected), failure);
    assert.match(choose([{ task: B }], {}, rejected), /^0 rejected: .*line 2/);
  });

  it('warns of a failed run, which only `fb eval` skips', async () => {
    const [failed, sound] = [idOf('a'), idOf('b')];
    const successes = Object.entries({ [failed]: false, [sound]: true, [A]: false });
    const { predictions } = await loadPath(
      tempFolder({
        'output.jsonl': jsonl(...successes.map(([id, success]) => record(id, 'a', { success }))),
        [`eval_outputs/${failed}/attempt-1/patch.diff`]: diff('a'),
        [`eval_outputs/${failed}/attempt-1/report.json`]: '{"resolved": false}',
      }),
    );
    assert.match(choose(predictions, { task: failed }), /^0 failed-run: .*--include-failed\.$/);
    assert.deepEqual(
      [sound, A].map((task) => choose(predictions, { task })),
      ['1', '2'],
    );
  });
});
