import assert from 'node:assert/strict';
import { conclude } from '../../src/scoring/checks';
import { verdictOf } from '../support/verdicts';

describe('a check of the environment', () => {
  for (const [control, statuses, environment, message] of [
    ['gold', { new: 'passed', old: 'passed' }, 'sound', /Gold resolves/],
    ['gold', { new: 'passed', old: 'failed' }, 'broken', /Even gold.*P2P 0\/1/],
    ['no-patch', { new: 'failed', old: 'passed' }, 'sound', /every P2P test passes/],
    ['no-patch', { new: 'passed', old: 'passed' }, 'broken', /resolved with no patch/],
    ['no-patch', { new: 'failed', old: 'missing' }, 'broken', /1 of 1 P2P/],
    ['no-patch', { new: 'error' }, 'unclear', /check with gold/],
  ]) {
    it(`finds it ${environment} when ${control} gives ${JSON.stringify(statuses)}`, () => {
      const conclusion = conclude(control, verdictOf(statuses));
      assert.equal(conclusion.environment, environment);
      assert.match(conclusion.message, message);
    });
  }

  it("counts the attempt's failures that are not the patch's doing", () => {
    const doubted = verdictOf({ new: 'failed', old1: 'failed', old2: 'failed' });
    const control = verdictOf({ new: 'failed', old1: 'failed', old2: 'passed' });
    assert.match(conclude('no-patch', control, doubted).message, /shares 1 of the attempt's 2 P2P failures/);
    assert.match(conclude('gold', control, doubted).message, /shares 2 of the attempt's 3 failures/);
  });
});
