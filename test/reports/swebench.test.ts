import assert from 'node:assert/strict';
import { diagnose } from '../../src/reports/diagnose';
import { causesOf, evalLog, listed, places, told, treeOf } from './project';

async function diagnosed(text, tests, files = {}) {
  return (await diagnose(tests, [{ name: 'log', text }], treeOf(files))).tests;
}
const where = ({ location }) => location && `${location.path}:${location.line}`;

describe("the tests of Django's runner", () => {
  const COMMAND = './tests/runtests.py --verbosity 2 --settings=test_sqlite --parallel 1 shop.test_cart';
  const files = {
    'docs/shop/test_cart.py.txt': '',
    'tests/other/test_cart.py': 'class CartTests:\n    def test_total(self): pass\n',
    'tests/shop/test_cart.py': `class Checks:
    def test_shared(self):
        pass

class CartTests(Checks, TestCase):
    def test_total(self):
        """
        #12 - A cart's total is the sum of
        its prices.
        """
        self.assertEqual(total(), 3)

    @override_settings(TAX=0)
    def test_tax(
        self,
    ):
        "Tax is read from settings.py"

    def test_each(self):
        """Each price is positive."""
`,
  };
  const TOTAL = "#12 - A cart's total is the sum of";
  const TAX = 'Tax is read from settings.py';
  const EACH = 'Each price is positive.';
  const failure = (heading, line, error) => `${'='.repeat(70)}
${heading}
${'-'.repeat(70)}
Traceback (most recent call last):
  File "/workspace/tests/shop/test_cart.py", line ${line}, in test
    check()
${error}

`;
  const closing = `${'-'.repeat(70)}\nRan 4 tests in 0.012s\n\nFAILED (failures=3)\n`;

  for (const [python, name, openSubtests] of [
    ['3.6', (method) => `${method} (shop.test_cart.CartTests)`, () => ''],
    [
      '3.11',
      (method) => `${method} (shop.test_cart.CartTests.${method})`,
      (name) => `\n  ${name} (price=0)\n${EACH} ... FAIL\n`,
    ],
  ]) {
    const log = evalLog(
      COMMAND,
      `${name('test_each')}\n${EACH} ... ${openSubtests(name('test_each'))}${name('test_tax')}\n${TAX} ... ok
${name('test_shared')} ... ok
${name('test_total')}\n${TOTAL} ... FAIL

${failure(`FAIL: ${name('test_each')} (price=0)\n${EACH}`, 21, 'AssertionError: 0 is not positive')}\
${failure(`FAIL: ${name('test_each')} (price=-1)\n${EACH}`, 21, 'AssertionError: -1 is not positive')}\
${failure(`FAIL: ${name('test_total')}\n${TOTAL}`, 11, 'AssertionError: 2 != 3')}${closing}`,
    );

    describe(`on Python ${python}`, () => {
      it('explains and places a failed test that is listed by its docstring', async () => {
        const [test] = await diagnosed(log, [listed(TOTAL)], files);
        assert.deepEqual(
          [test.message, test.actual, places(test), where(test)],
          ['AssertionError: 2 != 3', '2', ['tests/shop/test_cart.py:11'], 'tests/shop/test_cart.py:6'],
        );
      });

      it('places passed tests, by docstring and in a mixin', async () => {
        const given = [TAX, name('test_shared')].map((id) => listed(id, 'passed'));
        const tests = await diagnosed(log.replace(COMMAND, 'make test'), given, files);
        assert.deepEqual(tests.map(where), ['tests/shop/test_cart.py:14', 'tests/shop/test_cart.py:2']);
      });

      it('lists the failed subtests', async () => {
        const [test] = await diagnosed(log, [listed(EACH, 'missing')], files);
        assert.match(test.message, /\(price=0\): AssertionError: 0 is.*\n.*\(price=-1\): AssertionError: -1/);
        assert.equal(where(test), 'tests/shop/test_cart.py:19');
      });

      it('says so when a test passed and the benchmark missed it', async () => {
        const [test] = await diagnosed(log, [listed(TAX, 'missing')]);
        assert.match(test.message, /^The log shows that this test passed/);
      });
    });
  }

  it('finds a docstring in the modules that the command names, when its test never ran', async () => {
    const heading = 'ERROR: test_cart (unittest.loader._FailedTest)';
    const log = evalLog(COMMAND, failure(heading, 1, "ImportError: cannot import name 'total'") + closing);
    const given = [TOTAL, TAX, EACH, 'No test says this.'].map((id) => listed(id, 'missing'));
    const tests = await diagnosed(log, given, files);
    assert.deepEqual(
      tests.map(({ location }) => location?.line),
      [6, 14, 19, undefined],
    );
    assert.match(
      tests[0].message,
      /^ImportError: cannot import name 'total'\n\nThis error in test_cart kept/,
    );
  });
});

describe("the tests of SymPy's runner", () => {
  const COMMAND = 'bin/test -C --verbose shop/tests/test_a.py shop/tests/test_b.py';
  const RULE = '_'.repeat(80);
  const files = {
    'shop/tests/test_a.py': 'def test_same(): pass\ndef test_prints(): pass\n',
    'shop/tests/test_b.py': 'def test_raises(): pass\n\ndef test_same():\n    assert total() == 3\n',
  };
  const traceback = (file, line, name, source, error) =>
    `Traceback (most recent call last):\n  File "/workspace/shop/tests/${file}", line ${line}, in ${name}\n    ${source}\n${error}`;
  const run = (text) =>
    evalLog(
      COMMAND,
      `=== test process starts ===\n\n${text}\n\n=== tests finished: 2 passed, in 0.1 seconds ===\n`,
    );
  const FIRST = 'shop/tests/test_a.py[2] \ntest_same ok\ntest_prints hello\nok      [OK]\n';
  const log = run(`${FIRST}
shop/tests/test_b.py[2] 
test_raises E
test_same F     [FAIL]

${RULE}
 shop/tests/test_b.py:test_raises 
  File "/workspace/shop/tests/test_b.py", line 1, in test_raises
    1 / 0
ZeroDivisionError: division by zero
${RULE}
______ shop/tests/test_b.py:test_same ______
${traceback('test_b.py', 4, 'test_same', 'assert total() == 3', 'AssertionError')}`);

  it('explains a bare name by the namesake that failed, and shows the bare assert', async () => {
    const [test] = await diagnosed(log, [listed('test_same')], files);
    assert.match(test.message, /^AssertionError at `assert total\(\) == 3`/);
    assert.deepEqual(
      [places(test), where(test), test.expected],
      [['shop/tests/test_b.py:4'], 'shop/tests/test_b.py:3', undefined],
    );
  });

  it('reads the tracebacks of old releases, which have no first line', async () => {
    const [test] = await diagnosed(log, [listed('test_raises', 'error')], files);
    assert.deepEqual(
      [test.message, places(test)],
      ['ZeroDivisionError: division by zero', ['shop/tests/test_b.py:1']],
    );
  });

  it('places a passed test whose output parts its name from its result', async () => {
    const [test] = await diagnosed(log.replace(COMMAND, 'make'), [listed('test_prints', 'passed')], files);
    assert.equal(where(test), 'shop/tests/test_a.py:2');
  });

  for (const heading of [
    '___ /workspace/shop/tests/test_b.py ___',
    '___ shop/tests/test_a.py:test_prints ___',
    RULE,
  ]) {
    it(`blames a file that does not load, under the heading ${heading.slice(0, 40)}`, async () => {
      const broken = run(
        `${FIRST}${RULE}\n${heading}\n${traceback('test_b.py', 1, '<module>', 'x', 'KeyError: 1')}`,
      );
      const given = [listed('test_prints', 'passed'), listed('test_raises', 'missing')];
      const [, test] = await diagnosed(broken, given, files);
      assert.deepEqual([test.message.split('\n')[0], where(test)], ['KeyError: 1', 'shop/tests/test_b.py:1']);
      assert.deepEqual(told(await causesOf(broken, given)), [
        'import-error: Some tests could not run: KeyError: 1 (shop/tests/test_b.py:1).',
      ]);
    });
  }

  it('names the test in which a run ends', async () => {
    const cut = log.slice(0, log.indexOf('E\ntest_same'));
    const causes = await causesOf(cut, [listed('test_raises', 'missing')], {
      files,
      verdict: { outcome: 'timeout' },
    });
    assert.deepEqual(told(causes), [
      'timeout: The test run reached its time limit in shop/tests/test_b.py::test_raises (shop/tests/test_b.py:1).',
    ]);
  });
});

describe("pytest's tests, as SWE-bench lists them", () => {
  const session = (parameter, summary) => `=== test session starts ===
=== FAILURES ===
___ a${parameter} ___
t.py:3: in a
E   assert 1 == 2
=== short test summary info ===
${summary.join('\n')}
=== 1 failed, 1 passed in 0.01s ===
`;
  const SUMMARY = ['FAILED t.py::a[x y] - assert 1 == 2', 'PASSED t.py::a[x z]'];

  for (const summary of [SUMMARY, SUMMARY.toReversed()]) {
    it(`names the case that failed, of those behind an id cut at a space, after ${summary[0].slice(0, 6)}`, async () => {
      const [test] = await diagnosed(evalLog('pytest', session('[x y]', summary)), [listed('t.py::a[x')]);
      assert.equal(test.message, 'assert 1 == 2\n\nFailing cases:\n  [x y]: assert 1 == 2');
      assert.deepEqual(places(test), ['t.py:3']);
    });
  }

  it('explains an id whose path has been shortened', async () => {
    const log = session('[/tmp/1/data.csv]', ['FAILED t.py::a[/tmp/1/data.csv]']);
    assert.equal((await diagnosed(log, [listed('t.py::a[/data.csv]')]))[0].message, 'assert 1 == 2');
  });

  it('takes nothing from what Git and pip print before the tests', async () => {
    const setUp = `+ git show\n${session('[x y]', SUMMARY).replace('1 == 2', '0 == 9')}\ufffd\x1b[31m`;
    const [test] = await diagnosed(evalLog('pytest', session('[x y]', SUMMARY), setUp), [
      listed('t.py::a[x y]'),
    ]);
    assert.equal(test.message, 'assert 1 == 2');
  });

  it('reads a log whose marks come after its results', async () => {
    const [test] = await diagnosed(evalLog('pytest', '', session('[x y]', SUMMARY)), [
      listed('t.py::a[x y]'),
    ]);
    assert.equal(test.message, 'assert 1 == 2');
  });
});
