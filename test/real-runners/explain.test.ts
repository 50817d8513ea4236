import assert from 'node:assert/strict';
import { explainAttempt } from '../../src/explain/explain';
import { attemptOpener } from '../support/attempts';
import { sampleFile, sampleWith } from '../tasks/harbor';

/** Each is the sample's gold, but for one edit. */
describe('explaining with quick runs', function () {
  this.timeout(10 * 60_000);
  const open = attemptOpener();
  const patch = Buffer.from(sampleFile('solution/solution.patch'));
  async function explain(edits, options = {}) {
    const { engine, attempt, store, job, write, text } = await open(sampleWith({}), { patch });
    for (const [path, from, to] of edits) write({ [path]: text(path).replace(from, to) });
    return (await explainAttempt(engine, attempt, { cacheFolder: store.cacheFolder, ...options }, job))
      .explanation;
  }

  it('stops a hybrid that never ends, and counts it as failing', async () => {
    const { needed, warnings } = await explain(
      [
        // Only gold's encoding lets the test get as far as the loop.
        ['pantry/storage.py', '{"low": str(amount.low), "high": str(amount.high)}', 'amount'],
        [
          'pantry/storage.py',
          '    if isinstance(amount, dict):\n',
          '$&        while True:\n            pass\n',
        ],
      ],
      { runTimeoutMs: 20_000 },
    );
    assert.deepEqual(
      needed.map(({ name }) => name),
      ['encode_ingredient', 'decode_ingredient'],
    );
    assert.deepEqual(
      warnings.map(({ code }) => code),
      ['run-timed-out'],
    );
  });

  it('finds the function whose syntax error keeps every test from loading', async () => {
    const { needed, harmful } = await explain([
      ['pantry/parsing.py', 'parse_number(high))', 'parse_number(high)'],
      ['pantry/shopping.py', 'amount = amount.high', 'amount = max(amount.low, amount.high)'],
    ]);
    assert.deepEqual([needed.map(({ name }) => name), harmful], [['parse_range'], []]);
  });
});
