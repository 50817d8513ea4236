import assert from 'node:assert/strict';
import { testPath } from '../../src/reports/test-id';

describe('the place of a test id in the tree', () => {
  const paths = {
    'tests/a.py': ['tests/a.py'],
    'tests/a.py::test_one': ['tests/a.py', 'test_one'],
    'tests/a.py::Outer::Inner::test_one[x::y/z.py]': [
      'tests/a.py',
      'Outer',
      'Inner',
      'test_one',
      '[x::y/z.py]',
    ],
    'tests/a.py::test_cut[c': ['tests/a.py', 'test_cut', '[c'],
    'data/check.test::testCase': ['data/check.test', 'testCase'],
    'test.test_mod.Class.test_one': ['test.test_mod', 'Class', 'test_one'],
    'test.test_mod.Class': ['test.test_mod', 'Class'],
    'test.test_mod.lower_class.test_one': ['test.test_mod', 'lower_class', 'test_one'],
    'test_one (app.tests.Class)': ['app.tests', 'Class', 'test_one'],
    'test_one (app.tests.Class.test_one) (n=1)': ['app.tests', 'Class', 'test_one', '(n=1)'],
    'org.shop.test.CartTest': ['org.shop.test.CartTest'],
    'org.shop.CartTest#total()': ['org.shop.CartTest', 'total'],
    'org.shop.CartTest$WhenEmpty#total(int)[2]': ['org.shop.CartTest', 'WhenEmpty', 'total', '(int)[2]'],
    'checkout::loading::broken': ['checkout', 'loading', 'broken'],
    'Reads a broken cart.': ['Reads a broken cart.'],
    'Reads the prices in settings.py': ['Reads the prices in settings.py'],
    'my tests/a.py': ['my tests/a.py'],
    '': [''],
  };
  for (const [id, path] of Object.entries(paths)) {
    it(`puts "${id}" under ${path.join(' > ')}`, () => assert.deepEqual(testPath(id), path));
  }

  it('puts a docstring, a bare name and their neighbours under the file that defines them', () => {
    const location = { path: 'tests/app/tests.py', line: 3 };
    assert.deepEqual(
      ['Reads a cart.', 'test_bare', 'test_one (app.tests.Class)'].map((id) => testPath(id, location)),
      [
        ['tests/app/tests.py', 'Reads a cart.'],
        ['tests/app/tests.py', 'test_bare'],
        ['tests/app/tests.py', 'Class', 'test_one'],
      ],
    );
  });
});
