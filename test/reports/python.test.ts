import assert from 'node:assert/strict';
import { diagnose } from '../../src/reports/diagnose';
import { diagnosed, listed, places, projectFiles, recorded, treeOf } from './project';

const CART = 'tests/test_cart.py';

describe('diagnosing pytest', () => {
  const consoles = ['long', 'short', 'native', 'colour', 'xdist'].map((style) => `pytest-${style}.txt`);
  for (const output of [...consoles, 'report.json', 'junit.xml']) {
    describe(`from ${output}`, () => {
      const test = (id, status?) => diagnosed('python', output, id, status);

      it('gives an assertion its values, line and test', async () => {
        const { message, actual, expected, location, stack } = await test(`${CART}::test_total`);
        assert.match(message, /^(AssertionError: )?assert 4 == 3\n \+ {2}where 4 = total/);
        assert.deepEqual([actual, expected], ['4', '3']);
        assert.deepEqual(location, { path: CART, line: 24 });
        assert.deepEqual(stack, [{ path: CART, line: 26, name: 'test_total' }]);
      });

      it('tells apart tests of one name in two files and a class', async () => {
        assert.equal((await test('tests/test_other.py::test_total')).message, "KeyError: 'other file'");
        assert.match((await test(`${CART}::TestBasket::test_total`)).message, /^AssertionError: one item/);
      });

      it('puts the last of chained exceptions first, and its innermost frame first', async () => {
        const chained = await test(`${CART}::test_chained`);
        assert.match(chained.message, /^RuntimeError: not a cart\n\nCaused by: json.decoder.JSONDecodeError/);
        assert.deepEqual(places(chained), ['shop/cart.py:16', `${CART}:34`]);
      });

      it('explains errors in setup and teardown, and a timeout', async () => {
        assert.match((await test(`${CART}::test_setup`, 'error')).message, /^ConnectionError: no database/);
        assert.deepEqual(places(await test(`${CART}::test_teardown`, 'error')), [`${CART}:17`]);
        assert.match((await test(`${CART}::test_slow`)).message, /^Failed: Timeout/);
      });

      it('explains the tests of a file that could not be imported, and no others', async () => {
        const unimported = await test('tests/test_import.py::test_discount', 'missing');
        assert.match(unimported.message, /^ImportError: cannot import name 'discount'/);
        assert.deepEqual(places(unimported), ['tests/test_import.py:1']);
        assert.equal((await test(`${CART}::test_absent`, 'missing')).message, undefined);
      });

      it('recovers abbreviated strings from their diff', async () => {
        const { actual, expected } = await test(`${CART}::test_long_text`);
        assert.match(actual, /number two of the receipt\nline number 3/);
        assert.equal(actual.replace('two', '2'), expected);
      });

      it('merges the failing cases of an id without parameters', async () => {
        const { message } = await test(`${CART}::test_cases`);
        assert.match(message, /Failing cases:/);
        assert.deepEqual(message.match(/^ {2}\[.*\](?=: )/gm).sort(), ['  [a::b]', '  [c - d]']);
      });

      it('finds the case of an id that was cut at a dash', async () => {
        assert.equal((await test(`${CART}::test_cases[c`)).actual, "'c - d'");
      });
    });
  }

  const fromLong = (id) => diagnosed('python', 'pytest-long.txt', id);

  it('shows only the differing items of abbreviated collections', async () => {
    const list = await fromLong(`${CART}::test_long_list`);
    const dict = await fromLong(`${CART}::test_dict`);
    assert.deepEqual([list.actual, list.expected], ['20', '-1']);
    assert.deepEqual([dict.actual, dict.expected], ["{'size': 1}", "{'size': 2}"]);
  });

  it('ends the message with what the test printed', async () => {
    assert.match((await fromLong(`${CART}::test_total`)).message, /\n\nOutput:\nE {3}printed by the test$/);
  });

  it('places an inherited test on its class, and an unknown one on its file', async () => {
    const inherited = await fromLong(`${CART}::TestBasket::test_inherited`);
    assert.deepEqual(inherited.location, { path: CART, line: 82 });
    assert.deepEqual(places(inherited), ['tests/checks.py:3']);
    assert.deepEqual((await fromLong(`${CART}::test_absent`)).location, { path: CART, line: 1 });
  });

  for (const id of ['test_cart.py', '../workspace/tests/test_cart.py', '/workspace/tests/test_cart.py']) {
    it(`matches an id that spells the file ${id}`, async () => {
      const { location, actual } = await fromLong(`${id}::test_total`);
      assert.deepEqual([location, actual], [{ path: CART, line: 24 }, '4']);
    });
  }

  it('gives a missing test nothing of a listed namesake in another folder', async () => {
    const tests = [listed('test_cart.py::test_total', 'missing'), listed(`${CART}::test_total`)];
    const diagnosis = await diagnose(tests, recorded('python', 'pytest-long.txt'), treeOf({}));
    assert.deepEqual(
      diagnosis.tests.map(({ actual }) => actual),
      [undefined, '4'],
    );
  });

  it('reads the one line of --tb=line, and the summary of --tb=no', async () => {
    const line = await diagnosed('python', 'pytest-line.txt', `${CART}::test_share`);
    const none = await diagnosed('python', 'pytest-no.txt', `${CART}::test_share`);
    assert.deepEqual(
      [line.message, places(line)],
      ['ZeroDivisionError: division by zero', ['shop/cart.py:9']],
    );
    assert.deepEqual([none.message, places(none)], ['ZeroDivisionError: division by zero', undefined]);
  });

  it('tells namesakes apart by their stacks when there is no summary', async () => {
    const [{ name, text }] = recorded('python', 'pytest-short.txt');
    const logs = [{ name, text: text.split('= short test summary')[0] }];
    const { tests } = await diagnose([listed('tests/test_other.py::test_total')], logs, treeOf({}));
    assert.equal(tests[0].message, "KeyError: 'other file'");
  });

  it('takes no results from a session that a test printed', async () => {
    const [{ name, text }] = recorded('python', 'pytest-short.txt');
    const inner = text.replaceAll('test_other', 'test_inner');
    const logs = [{ name, text: text.replace('E   printed by the test\n', () => inner) }];
    const ids = ['tests/test_inner.py::test_total', 'tests/test_other.py::test_total'];
    const { tests } = await diagnose(
      ids.map((id) => listed(id)),
      logs,
      treeOf({}),
    );
    assert.deepEqual(
      tests.map(({ message }) => message),
      [undefined, "KeyError: 'other file'"],
    );
  });

  it('explains every test by a conftest that could not be imported', async () => {
    const test = await diagnosed(
      'python',
      'pytest-conftest.txt',
      'plugins/test_coupon.py::test_coupon',
      'missing',
    );
    assert.match(test.message, /^ImportError: cannot import name 'coupon'.*while loading conftest/s);
    assert.deepEqual(places(test), ['plugins/conftest.py:1']);
  });

  for (const output of ['pytest-plugin.txt', 'crash.txt']) {
    it(`explains every test by the import error in ${output}`, async () => {
      const test = await diagnosed('python', output, `${CART}::test_total`, 'missing');
      assert.match(test.message, /^ImportError: cannot import name 'discount'/);
      assert.deepEqual(places(test), ['tests/test_import.py:1']);
    });
  }

  it('explains other files too by a syntax error that interrupted the run', async () => {
    const test = await diagnosed(
      'python',
      'pytest-syntax-error.txt',
      'tests/test_other.py::test_total',
      'error',
    );
    assert.match(test.message, /^SyntaxError: invalid syntax\n\n.*tests\/test_receipt.py/);
    assert.deepEqual(places(test), ['shop/receipt.py:1', 'tests/test_receipt.py:1']);
  });

  it('shows where the run was when pytest-timeout ended it', async () => {
    const test = await diagnosed('python', 'pytest-thread.txt', `${CART}::test_slow`, 'missing');
    assert.match(test.message, /ran out of time/);
    assert.deepEqual(places(test), [`${CART}:69`]);
  });

  it('takes durations and traces from ctrf', async () => {
    const test = await diagnosed('python', 'ctrf.json', `${CART}::test_slow`);
    assert.ok(test.durationMs >= 200 && test.durationMs < 1000);
    assert.deepEqual(places(test), [`${CART}:69`]);
  });
});

describe('diagnosing unittest', () => {
  const test = (id, status?) => diagnosed('python', 'unittest.txt', id, status);

  for (const id of ['tests.test_unit.CartTest.test_total', 'test_total (test_unit.CartTest)']) {
    it(`explains and places ${id}`, async () => {
      assert.deepEqual(await test(id), {
        ...listed(id),
        message: 'AssertionError: 4 != 3',
        actual: '4',
        expected: '3',
        location: { path: 'tests/test_unit.py', line: 10 },
        stack: [{ path: 'tests/test_unit.py', line: 11, name: 'test_total' }],
      });
    });
  }

  it('names the failing subtest', async () => {
    assert.match(
      (await test('tests.test_unit.CartTest.test_cases')).message,
      /\(n=1\): AssertionError: 1 != 0/,
    );
  });

  it('explains tests by the set-up of their class, or the import of their module', async () => {
    assert.match((await test('tests.test_unit.StoreTest.test_open', 'missing')).message, /^ConnectionError/);
    assert.match((await test('tests.test_import.Any.test_any', 'missing')).message, /^ImportError/);
  });

  it('parses a traceback that arrives as the message, even without its beginning', async () => {
    const traceback = /Traceback[^=]*assertEqual\(total.*\n.*/.exec(
      recorded('python', 'unittest.txt')[0].text,
    )[0];
    const given = [traceback, traceback.slice(12)].map((message) =>
      listed('tests.test_unit.CartTest.test_total', 'failed', { message }),
    );
    const { tests } = await diagnose(given, [], treeOf(projectFiles('python')));
    const parsed = ['AssertionError: 4 != 3', '3', ['tests/test_unit.py:11']];
    assert.deepEqual(
      tests.map((each) => [each.message, each.expected, places(each)]),
      [parsed, parsed],
    );
  });
});

describe('the values of a Python assertion', () => {
  const messages = {
    "assert 'a == b' == 'c'": ["'a == b'", "'c'"],
    'assert <Size big> == <Size small>': ['<Size big>', '<Size small>'],
    'assert 1.5 == 1.0 ± 1.0e-06': ['1.5', '1.0 ± 1.0e-06'],
    'AssertionError: 1.5 != 1.0 within 7 places (0.5 difference)': ['1.5', '1.0'],
    "AssertionError: 'a\\nb' != 'a\\nc'": ['a\nb', 'a\nc'],
    'AssertionError: Lists differ: [1[90 chars]2] != [1[90 chars]3]\n\n  [1,\n-  2]\n+  3]': [
      '[1,\n 2]',
      '[1,\n 3]',
    ],
    'assert 1 != 1': undefined,
    'assert (1 == 2)': undefined,
    'assert 1 < 2 == 3': undefined,
    'assert not 1 == 1': undefined,
    'assert <Size> == <Size>': undefined,
    "assert 'aa...bb' == 'aa...bb'": undefined,
    "assert 'a...b' == 'a...c'\n  - ac...\n  \n  ...Full output truncated (4 lines hidden)": undefined,
    "AssertionError: 'a[90 chars]b' != 'a[90 chars]c'\nDiff is 900 characters long.": undefined,
    'AssertionError: the size of a != the size of b': undefined,
  };
  for (const [message, values] of Object.entries(messages)) {
    it(`are ${values ? 'found in' : 'not guessed from'} ${JSON.stringify(message)}`, async () => {
      const { tests } = await diagnose([listed('a.py::test', 'failed', { message })], [], treeOf({}));
      assert.deepEqual([tests[0].actual, tests[0].expected], values ?? [undefined, undefined]);
    });
  }
});

describe('a pytest run that was asked for a test in a file that it cannot collect', () => {
  it('explains the tests of other files, which never ran', async () => {
    const text = [
      '=== test session starts ===',
      'collected 3 items / 1 error',
      '=== ERRORS ===',
      '___ ERROR collecting tests/test_a.py ___',
      'tests/test_a.py:1: in <module>',
      '    import absent',
      "E   ModuleNotFoundError: No module named 'absent'",
      '=== 1 error in 0.30s ===',
    ].join('\n');
    const { tests } = await diagnose(
      [listed('tests/test_b.py::test_b', 'error')],
      [{ name: 'log', text }],
      treeOf({}),
    );
    assert.match(tests[0].message, /absent[^]*tests\/test_a.py kept the test from running/);
  });
});
