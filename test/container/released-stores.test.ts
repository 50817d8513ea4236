import assert from 'node:assert/strict';
import { join } from 'node:path';
import { Store } from '../../src/attempt/store';
import { scoreHistory, scoreLogs, scoreSources } from '../../src/scoring/history';
import { deleteAttempts } from '../rig/sample';
import { CHECKOUT, run } from '../rig/tools';
import { commandLine } from '../support/command';

describe('a store of format 1', () => {
  const benchside = commandLine();
  const id = 'pantry-ranges-67af';
  before(() =>
    run('tar', ['-xzf', join(CHECKOUT, 'test/attempt/stores/format-1.tar.gz'), '-C', benchside.home]),
  );
  after(() => deleteAttempts(benchside.home));

  it('has its attempt, with the reveal, the score, its logs and its hidden tests', async () => {
    const attempt = await (await Store.open(benchside.home)).require(id);
    assert.ok(await attempt.isGoldRevealed());
    const [{ number, score }] = await scoreHistory(attempt);
    assert.deepEqual([score.outcome, score.tests.length], ['unresolved', 16]);
    assert.equal((await scoreLogs(attempt, number)).length, 6);
    assert.match((await scoreSources(attempt, number)).get('tests/test_storage.py'), /class TestRanges/);
  });

  it('rebuilds the container, and scores the same patch to the same lists', async () => {
    assert.equal((await benchside.run(['exec', id, '--', 'test', '-f', 'pantry/ranges.py'])).status, 0);
    await benchside.run(['score', id]);
    const history = await scoreHistory(await (await Store.open(benchside.home)).require(id));
    const [stored, again] = history.map(({ score }) => [
      score.patchSha256,
      score.failToPass,
      score.passToPass,
    ]);
    assert.deepEqual(again, stored);
  });

  it('reviews the attempt against its own copy of gold', async () => {
    const { files } = await benchside.json(['review', id]);
    assert.deepEqual(
      files.filter(({ status }) => status === 'missed').map(({ path }) => path),
      ['pantry/storage.py'],
    );
  });
});
