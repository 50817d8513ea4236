import assert from 'node:assert/strict';
import { mainReward, readRewards } from '../../../src/benchmarks/harbor/reward';

const rewardOf = (files) =>
  mainReward(readRewards(Object.entries(files).map(([name, text]) => ({ name, text }))));

describe("A Harbor task's reward", () => {
  it('comes from reward.json before reward.txt', () => {
    assert.equal(rewardOf({ 'reward.txt': ' 1.0\n' }), 1);
    assert.equal(rewardOf({ 'reward.txt': '1', 'reward.json': '{"speed": 1, "reward": 0.5}' }), 0.5);
  });

  it('is 1 without that name only when every value is', () => {
    assert.equal(rewardOf({ 'reward.json': '{"a": true, "b": 1}' }), 1);
    assert.equal(rewardOf({ 'reward.json': '{"a": 1, "b": 0.75, "c": 0.25}' }), 0.25);
  });

  it('is an error, never zero, when it is not a number', () => {
    for (const text of ['', 'pass', 'nan', '1e999', '0x1', '1\n1']) {
      assert.throws(() => rewardOf({ 'reward.txt': text }), { code: 'bad-reward' }, text);
    }
    for (const text of ['', '1', '{}', '[1]', '{"reward": "1"}', '{"reward": NaN}']) {
      assert.throws(() => rewardOf({ 'reward.json': text, 'reward.txt': '1' }), { code: 'bad-reward' }, text);
    }
  });
});
