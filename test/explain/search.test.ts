import assert from 'node:assert/strict';
import fc from 'fast-check';
import { search } from '../../src/explain/search';
import { explainedSummary } from '../../src/explain/wording';

const has = (units, wanted) => [...wanted].every((unit) => units.includes(unit));

/** Units are letters. `tests` has, for each test, whether it passes with some of them. */
async function explore(letters, tests, { quick = tests, ...question } = {}) {
  const runs = [];
  const failing = (units) => Object.keys(tests).filter((id) => !tests[id](units));
  const answer = await search(
    { units: [...letters], guesses: [], tiedTo: () => [], failing: failing([]), budget: 1000, ...question },
    {
      quick:
        quick &&
        (async (units, ids) => (
          runs.push(`quick ${units.join('')} ${ids}`),
          ids.every((id) => quick[id](units))
        )),
      official: async (units) => {
        runs.push(`official ${units.join('')}`);
        return { resolved: failing(units).length === 0, failing: failing(units) };
      },
    },
  );
  return {
    ...answer,
    found: answer.units?.join(''),
    runs,
    official: runs.filter((run) => run.startsWith('official')),
  };
}

describe('the search', () => {
  it('finds one unit among 26 in few runs, and confirms only that', async () => {
    const { found, minimal, runs, official } = await explore('abcdefghijklmnopqrstuvwxyz', {
      t: (units) => has(units, 'q'),
    });
    assert.deepEqual([found, minimal, official], ['q', true, ['official q']]);
    assert.ok(runs.length <= 12, runs.join('\n'));
  });

  it('goes on with the tests that its answer broke', async () => {
    const tests = {
      fixed: (units) => has(units, 'b'),
      guard: (units) => has(units, 'b') === has(units, 'd'),
    };
    const { found, official } = await explore('abcd', tests);
    assert.deepEqual([found, official], ['bd', ['official b', 'official bd']]);
  });

  it('turns to official scores when quick runs always pass, or always fail', async () => {
    for (const result of [true, false]) {
      const { found, minimal } = await explore(
        'abcd',
        { t: (units) => has(units, 'ac') },
        { quick: { t: () => result } },
      );
      assert.deepEqual([found, minimal], ['ac', true]);
    }
  });

  it('drops units that can only go together', async () => {
    const tests = { t: (units) => has(units, 'b') && has(units, 'a') === has(units, 'c') };
    assert.equal((await explore('abc', tests, { tiedTo: (unit) => (unit === 'a' ? ['c'] : []) })).found, 'b');
  });

  it('blames nothing when gold fails', async () => {
    const { outcome, runs } = await explore('ab', { t: () => false });
    assert.deepEqual([outcome, runs], ['gold-fails', ['quick ab t', 'official ab']]);
  });

  it('gives the best set so far when the budget ends, or says that it has none', async () => {
    const tests = { t: (units) => has(units, 'h') };
    const cut = await explore('abcdefgh', tests, { budget: 2 });
    assert.deepEqual([cut.found, cut.minimal], ['efgh', false]);
    assert.equal((await explore('abcdefgh', tests, { budget: 1, guesses: [['a']] })).outcome, 'undecided');
  });

  it('keeps its promises for any tests, with any budget', async () => {
    const letters = [...'abcdef'];
    const table = fc.array(fc.boolean(), { minLength: 64, maxLength: 64 });
    const options = fc.record({
      budget: fc.integer({ min: 1, max: 40 }),
      guesses: fc.array(fc.subarray(letters), { maxLength: 2 }),
    });
    const property = fc.asyncProperty(
      table,
      table,
      options,
      fc.boolean(),
      async (one, two, question, isQuick) => {
        const at = (units) => units.reduce((sum, unit) => sum + 2 ** letters.indexOf(unit), 0);
        const tests = {
          one: (units) => units.length === 6 || (units.length > 0 && one[at(units)]),
          two: (units) => units.length === 6 || two[at(units)],
        };
        const resolves = (units) => tests.one(units) && tests.two(units);
        const { outcome, units, minimal, runs } = await explore(letters, tests, {
          ...question,
          quick: isQuick ? tests : null,
        });
        assert.equal(new Set(runs).size, runs.length);
        assert.ok(runs.length <= question.budget + 1);
        if (outcome !== 'explained')
          return void assert.ok(outcome === 'undecided' && runs.length >= question.budget);
        assert.ok(resolves(units) && runs.includes(`official ${units.join('')}`));
        if (minimal) for (const unit of units) assert.ok(!resolves(units.filter((other) => other !== unit)));
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 500 });
  });
});

describe('the answer', () => {
  const unit = (name, status = 'missed', effect = 'replaces') => ({
    path: 'a.py',
    name,
    kind: 'function',
    status,
    effect,
  });
  const say = (parts) =>
    explainedSummary({ needed: [], harmful: [], unneeded: [], minimal: true, ...parts }, false);

  it('names what is needed, and counts what is not', () => {
    assert.equal(
      say({ needed: [unit('Book.split')], unneeded: [...'abcd'].map((name) => unit(name)) }),
      "Your patch plus gold's `Book.split` resolves; the other four misses do not matter.",
    );
    assert.equal(
      say({ needed: [...'abcde'].map((name) => unit(name)), minimal: false }),
      "Your patch plus gold's `a`, `b`, `c` and 2 more changes resolves. The budget ran out, so fewer changes may do.",
    );
  });

  it("names the attempt's own changes where they are at fault", () => {
    const harmful = [unit('f', 'extra')];
    assert.equal(
      say({ needed: [unit('old', 'missed', 'removes')], harmful }),
      "Your own extra changes are at fault. Your patch plus gold's removal of `old`, and without your change to `f`, resolves.",
    );
    assert.match(
      say({ harmful, minimal: false }),
      /^Your own extra changes are at fault\. .* fewer changes may do\.$/,
    );
  });
});
