import assert from 'node:assert/strict';
import fc from 'fast-check';
import { diffRuns } from '../../src/review/diff';

describe('diffRuns', () => {
  it('gives separate, ordered runs that turn one text into the other', () => {
    const lines = fc.array(fc.constantFrom(...'abcdefgh', '', '}'), { maxLength: 30 });
    const property = fc.property(lines, lines, (before, after) => {
      const rebuilt = [...before];
      let limit = Infinity;
      for (const run of diffRuns(before, after).reverse()) {
        assert.ok(run.before.to < limit);
        assert.ok(run.before.from < run.before.to || run.after.from < run.after.to);
        rebuilt.splice(
          run.before.from,
          run.before.to - run.before.from,
          ...after.slice(run.after.from, run.after.to),
        );
        limit = run.before.from;
      }
      assert.deepEqual(rebuilt, after);
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
