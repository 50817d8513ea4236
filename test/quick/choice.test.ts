import assert from 'node:assert/strict';
import { resolveWord, selectionOf, within } from '../../src/quick/choice';

const at = (id, path = id.split('::')[0], names) => ({ id, location: { path, line: 1 }, names });
const TESTS = [
  at('tests/test_a.py::Cart::test_total[1]'),
  at('tests/test_a.py::Cart::test_total[2]'),
  at('tests/test_a.py::test_empty'),
  at('tests/till/test_b.py::test_empty'),
  at('test_opens (shop.tests.Till)', 'tests/shop/tests.py'),
  at('Closes at six.', 'tests/shop/tests.py', ['Till', 'test_closes']),
];
const isFile = (path) => path === 'tests/test_own.py';
const picks = (word) =>
  resolveWord(word, TESTS, isFile).map((id) => TESTS.findIndex((test) => test.id === id));

describe('choosing tests', () => {
  for (const [word, expected] of Object.entries({
    'Closes at six.': [5],
    './tests/test_a.py': [0, 1, 2],
    'tests/till/': [3],
    'test_b.py': [3],
    'tests/test_a.py::Cart': [0, 1],
    test_total: [0, 1],
    'test_total[2]': [1],
    'test_b.py::test_empty': [3],
    'shop.tests.Till.test_opens': [4],
    'Till.test_closes': [5],
    Till: [4, 5],
  })) {
    it(`takes ${word}`, () => assert.deepEqual(picks(word), expected));
  }

  it('takes a file that no list names, and an id in it', () => {
    for (const word of ['tests/test_own.py', 'tests/test_own.py::test_x'])
      assert.deepEqual(resolveWord(word, TESTS, isFile), [word]);
  });

  it('refuses a name of two tests, a part of a name, and nothing at all', () => {
    assert.throws(() => picks('test_empty'), { code: 'ambiguous-test', details: [TESTS[2].id, TESTS[3].id] });
    assert.throws(() => picks('tot'), { code: 'unknown-test', details: [TESTS[0].id, TESTS[1].id] });
    assert.throws(() => picks(''), { code: 'unknown-test' });
  });

  it('runs a listed file whole once all that can be read of it is chosen', () => {
    const listing = { tests: TESTS.slice(0, 4), plan: { listsFiles: true } };
    const { files, tests } = selectionOf([TESTS[2].id, TESTS[3].id], listing, isFile);
    assert.deepEqual([files, tests.map(({ id }) => id)], [['tests/till/test_b.py'], [TESTS[2].id]]);
  });

  it('narrows failures to a test with its cases, and to a file that could not be imported', () => {
    const failed = ['a.py::x[1]', 'a.py::y', 'b.py', 'c.py'];
    assert.deepEqual(within(['a.py::x', 'b.py::z'], failed), ['a.py::x[1]', 'b.py']);
  });
});
