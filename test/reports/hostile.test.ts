import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readOutcomes } from '../../src/reports/outcomes';
import { causesOf, evalLog, listed, projectFiles, told } from './project';

/** Something of every kind of line that a reader looks for. */
const MARKUP = [
  '=== test session starts ===',
  '=== test process starts ===',
  '=== FAILURES ===',
  '=== short test summary info ===',
  '=== 1 passed in 0.1s ===',
  '=== tests finished: 1 passed',
  '='.repeat(70),
  '-'.repeat(70),
  '_'.repeat(80),
  '___ t.py:test_a ___',
  '___ ERROR collecting t.py ___',
  'PASSED',
  'FAILED t.py::a[x y] - ',
  'SKIPPED [1] t.py:7: no',
  't.py[2] ',
  't.py::a ',
  'test_a (t.T)',
  'FAIL: test_a (t.T)',
  'ERROR: t (unittest.loader._FailedTest)',
  ' ... ',
  'ok',
  'Ran 2 tests in 0.1s',
  'running 1 test',
  '=== RUN   TestA/b',
  '--- FAIL: TestA/b (0.00s)',
  '    a_test.go:1: got 1, want 2',
  'panic: no',
  'FAIL t.test.js',
  '  ✕ a (1 ms)',
  '  ● a › b',
  'not ok 1 a',
  '    at a (t.js:1:1)',
  'Traceback (most recent call last):',
  'During handling of the above exception',
  '  File "/workspace/t.py", line 1, in <module>',
  'E   assert 1 == 2',
  'AssertionError',
  'ImportError: No module named t',
  'INTERNALERROR> ',
  'Fatal Python error: Aborted',
  'Current thread 0x1 (most recent call first):',
  '  File "t.py", line 1 in test_a',
  'Killed',
  '+++++ Timeout +++++',
  'a.c:1:1: error: ',
  'ERROR: Failed building t',
  "+ : '>>>>> Start Test Output'",
  "+ : '>>>>> End Test Output'",
  '+ run t.py',
  '\x1b[31m',
];
const IDS = ['t.py::a[x', 'test_a', 'test_a (t.T)', 'A sentence.', '', '__proto__'];
const CODES = /^(import-error|build-error|crash|out-of-memory|timeout|no-test-output)$/;

describe('any log', () => {
  const piece = fc.oneof(
    { arbitrary: fc.constantFrom(...MARKUP), weight: 9 },
    { arbitrary: fc.string({ unit: 'binary' }), weight: 1 },
  );
  const texts = fc
    .array(fc.tuple(piece, fc.constantFrom('\n', '\n', '\n', '\r\n', '')), { maxLength: 40, size: 'max' })
    .map((pairs) => pairs.flat().join(''));
  const tests = fc.array(
    fc
      .tuple(fc.constantFrom(...IDS), fc.constantFrom('missing', 'failed', 'passed'))
      .map((test) => listed(...test)),
  );

  it('gives short causes of one line, one of each code, that point into the repository', async () => {
    const files = projectFiles('python');
    const seen = new Set();
    const property = fc.asyncProperty(texts, tests, async (text, given) => {
      const causes = await causesOf(text, given, { files });
      assert.equal(new Set(causes.map(({ code }) => code)).size, causes.length);
      for (const { code, message, location } of causes) {
        seen.add(code);
        assert.match(code, CODES);
        assert.match(message, /^[^\n]{10,600}$/);
        if (location) assert.ok(location.line > 0 && !/^(\/|\.\.\/)/.test(location.path), location.path);
      }
    });
    await fc.assert(property, { seed: 3, numRuns: 1500 });
    assert.equal(seen.size, 6);
  });

  it('gives no cause for a resolved run', async () => {
    const property = fc.asyncProperty(texts, tests, async (text, given) => {
      assert.deepEqual(await causesOf(text, given, { verdict: { resolved: true } }), []);
    });
    await fc.assert(property, { seed: 3, numRuns: 100 });
  });

  it('reads the same with other line ends and in colour', () => {
    const outcomes = (text) => readOutcomes([{ name: 'log', text }]);
    const property = fc.property(fc.array(fc.constantFrom(...MARKUP), { size: 'medium' }), (lines) => {
      const coloured = lines.map((line) => `\x1b[1;31m${line}\x1b[0m`);
      for (const end of ['\r\n', '\r'])
        assert.deepEqual(outcomes(coloured.join(end)), outcomes(lines.join('\n')));
    });
    fc.assert(property, { seed: 3, numRuns: 200 });
  });

  // At these sizes, a reader that went back over its input would not finish.
  for (const [what, repeat] of [
    ['lines of a megabyte', (markup) => markup.repeat(1e6 / markup.length)],
    ['10,000 lines of each kind', (markup) => `${markup}\n`.repeat(10_000)],
  ]) {
    it(`still gives the crash that follows ${what}`, async () => {
      const noise = MARKUP.filter((markup) => !markup.includes('>>>>>')).map(repeat);
      const crash = '=== 1 passed in 0.1s ===\n=== test session starts ===\nt.py::a Segmentation fault\n';
      const causes = await causesOf(evalLog('run', `${noise.join('\n')}\n${crash}`), [
        listed('t.py::a', 'missing'),
      ]);
      assert.equal(told(causes)[0], 'crash: The test run crashed in t.py::a: Segmentation fault.');
    });
  }
});
