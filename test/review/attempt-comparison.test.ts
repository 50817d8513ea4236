import assert from 'node:assert/strict';
import { flipsBetween } from '../../src/review/attempt-comparison';
import { verdictOf } from '../support/verdicts';

describe('the tests that flipped', () => {
  const flips = (first, second) =>
    flipsBetween(verdictOf(first), verdictOf(second))?.map(
      ({ id, from, to, change }) => `${id} ${from}>${to} ${change}`,
    );

  it('are those that count against only one attempt', () => {
    assert.deepEqual(
      flips(
        { new1: 'failed', new2: 'failed', old: 'passed' },
        { new1: 'passed', new2: 'error', old: 'failed' },
      ),
      ['new1 failed>passed fixed', 'old passed>failed broken'],
    );
  });

  it('include a test that only one run reached', () => {
    assert.deepEqual(flips({ newFile: 'error' }, { new1: 'passed' }), ['new1 missing>passed fixed']);
  });

  it('are unknown when one attempt ran no test', () => {
    assert.equal(flips({}, { new1: 'passed' }), undefined);
  });
});
