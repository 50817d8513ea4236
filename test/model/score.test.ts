import assert from 'node:assert/strict';
import { failuresOf, verdictLabel } from '../../src/model/score';

const none = { passed: [], failed: [] };

describe('a verdict', () => {
  it('shows a skipped test as a failure only where the benchmark counts it as one', () => {
    const tests = ['counted', 'uncounted'].map((id) => ({ id, group: 'failToPass', status: 'skipped' }));
    const verdict = { tests, failToPass: { passed: [], failed: ['counted'] }, passToPass: none };
    assert.deepEqual(failuresOf(verdict), [tests[0]]);
  });

  it('reads as its counts, or as its reward when it has no tests', () => {
    const verdict = { outcome: 'unresolved', failToPass: none, passToPass: none, reward: 0.5 };
    assert.equal(verdictLabel(verdict), 'Unresolved · reward 0.5');
    assert.equal(
      verdictLabel({ ...verdict, failToPass: { passed: ['a'], failed: ['b'] } }),
      'Unresolved · F2P 1/2',
    );
  });
});
