import assert from 'node:assert/strict';
import { grade } from '../../../src/benchmarks/featurebench/grade';
import { readResults } from '../../../src/benchmarks/featurebench/results';
import { logsOf } from '../../../src/benchmarks/featurebench/run';
import { candidateWarnings } from '../../../src/benchmarks/featurebench/warnings';

const summary = (...lines) =>
  ['=== short test summary info ===', ...lines, '=== done in 0.1s ==='].join('\n');

function f2p(exitCode, output, { repo = 'acme/shop', ...rest } = {}) {
  const results = readResults(repo, output);
  return { file: 't.py', group: 'failToPass', exitCode, timedOut: false, output, results, ...rest };
}

const p2p = (file, exitCode, output) => f2p(exitCode, output, { file, group: 'passToPass' });
const verdictOf = (...runs) => grade(runs, []);
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const statuses = ({ tests }) => tests.map(({ id, status }) => `${status} ${id}`);
const PASSING = f2p(0, summary('PASSED t.py::a'));

describe("FeatureBench's verdict", () => {
  it('is resolved when every file exits with 0', () => {
    assert.deepEqual(verdictOf(PASSING, p2p('p.py', 0, summary('PASSED p.py::b'))), {
      resolved: true,
      outcome: 'resolved',
      failToPass: { passed: ['t.py::a'], failed: [] },
      passToPass: { passed: ['p.py::b'], failed: [] },
      tests: [
        { id: 't.py::a', group: 'failToPass', status: 'passed' },
        { id: 'p.py::b', group: 'passToPass', status: 'passed' },
      ],
      passRate: 1,
      warnings: [],
    });
  });

  it('is unresolved when a P2P test regresses', () => {
    const verdict = verdictOf(PASSING, p2p('p.py', 1, summary('FAILED p.py::b - assert 1 - 1')));
    assert.deepEqual(
      [verdict.outcome, verdict.passRate, verdict.passToPass.failed],
      ['unresolved', 1, ['p.py::b']],
    );
  });

  it('is unresolved, and blames the file, when its tests pass but its process fails', () => {
    const verdict = verdictOf({ ...PASSING, exitCode: 139 });
    assert.deepEqual([verdict.outcome, verdict.passRate], ['unresolved', 1]);
    assert.deepEqual(statuses(verdict), ['passed t.py::a', 'error t.py']);
  });

  it('is resolved, with a warning, when every F2P test is skipped', () => {
    const verdict = verdictOf(f2p(0, summary('SKIPPED [2] t.py:4: needs a GPU')));
    assert.deepEqual(
      [verdict.resolved, verdict.passRate, verdict.tests, codes(verdict)],
      [true, 0, [], ['nothing-passed']],
    );
  });

  it('counts an expected failure as a success, with a warning', () => {
    const verdict = verdictOf(f2p(0, summary('PASSED t.py::a', 'XFAIL t.py::b - later', 'XPASS t.py::c')));
    assert.deepEqual(verdict.failToPass, { passed: ['t.py::a', 't.py::b'], failed: [] });
    assert.deepEqual(codes(verdict), ['xfail-counted']);
  });

  it('has no results, and says why, after an error in collection', () => {
    const log = `___ ERROR collecting t.py ___\nE   ImportError: no name 'total'\n${summary('ERROR t.py')}`;
    const verdict = verdictOf(f2p(2, log));
    assert.deepEqual(
      [verdict.outcome, verdict.failToPass.failed, statuses(verdict)],
      ['no-results', ['t.py'], ['error t.py']],
    );
    assert.equal(
      verdict.warnings[0].message,
      "t.py gave no test results: its tests could not be collected (ImportError: no name 'total').",
    );
  });

  it('shows a P2P file that crashed, which no official list does', () => {
    const verdict = verdictOf(PASSING, p2p('p.py', 137, ''));
    assert.deepEqual([verdict.outcome, verdict.passToPass.failed], ['unresolved', []]);
    assert.deepEqual(statuses(verdict), ['passed t.py::a', 'error p.py']);
    assert.match(verdict.warnings[0].message, /memory/);
  });

  it('is a timeout when any file runs out of time', () => {
    const verdict = verdictOf(PASSING, { ...p2p('p.py', 137, '..'), timedOut: true });
    assert.deepEqual([verdict.outcome, verdict.resolved, codes(verdict)], ['timeout', false, ['timeout']]);
  });

  it('lists only the last of two P2P files with one name, but needs both to pass', () => {
    const runs = [
      PASSING,
      p2p('a/p.py', 1, summary('FAILED a/p.py::x')),
      p2p('b/p.py', 0, summary('PASSED b/p.py::y')),
    ];
    const verdict = verdictOf(...runs);
    assert.deepEqual(
      [verdict.outcome, verdict.passToPass],
      ['unresolved', { passed: ['b/p.py::y'], failed: [] }],
    );
    assert.deepEqual(statuses(verdict), ['passed t.py::a', 'failed a/p.py::x', 'passed b/p.py::y']);
    assert.deepEqual(codes(verdict), ['log-overwritten']);
    assert.deepEqual(
      logsOf(runs).map(({ name }) => name),
      ['test_output.txt', 'overwritten/1/test_output_p2p_p.txt', 'test_output_p2p_p.txt'],
    );
  });

  it('rounds the pass rate as Python does', () => {
    const rate = ([passed, total]) => {
      const lines = Array.from(
        { length: total },
        (_, n) => `${n < passed ? 'PASSED' : 'FAILED'} t.py::t${n}`,
      );
      return verdictOf(f2p(1, summary(...lines))).passRate;
    };
    assert.deepEqual(
      [
        [2, 3],
        [1, 32],
        [3, 32],
        [1, 160],
        [0, 4],
      ].map(rate),
      [0.6667, 0.0312, 0.0938, 0.0063, 0],
    );
  });
});

describe("FeatureBench's test lists", () => {
  const listsOf = (log, repo?) => verdictOf(f2p(1, log, { repo })).failToPass;

  it('take the last status of a test', () => {
    const verdict = verdictOf(f2p(1, summary('PASSED t.py::a', 'ERROR t.py::a - in teardown')));
    assert.deepEqual(
      [verdict.failToPass, statuses(verdict)],
      [{ passed: [], failed: ['t.py::a'] }, ['error t.py::a']],
    );
    assert.deepEqual(codes(verdict), []);
  });

  it('cut names at a dash, while the tests keep their whole ids', () => {
    const verdict = verdictOf(
      f2p(1, summary('PASSED t.py::a[1 - 1]', 'FAILED t.py::a[1 - 2] - assert [1] - 2')),
    );
    assert.deepEqual(verdict.failToPass, { passed: [], failed: ['t.py::a[1'] });
    assert.deepEqual(statuses(verdict), ['passed t.py::a[1 - 1]', 'failed t.py::a[1 - 2]']);
    assert.deepEqual(codes(verdict), ['test-names-collide']);
  });

  it('come from the first summary only', () => {
    const log = `PASSED t.py::early\n${summary('FAILED inner.py::x')}\n${summary('PASSED t.py::a')}`;
    assert.deepEqual(listsOf(log), { passed: [], failed: ['inner.py::x'] });
  });

  it('end a line at a carriage return', () => {
    const log = summary('PASSED t.py::a\rFAILED t.py::b\r\n  PASSED t.py::c  ');
    assert.deepEqual(listsOf(log), { passed: ['t.py::a', 't.py::c'], failed: ['t.py::b'] });
  });

  it("number Meson's failed subtests, and no other repository's", () => {
    const log = summary(
      'PASSED t.py::a',
      'SUBFAILED(<subtest>) t.py::a - 1',
      'SUBFAILED t.py::a',
      'SUBFAILED(n=3) t.py::a',
    );
    assert.deepEqual(listsOf(log, 'mesonbuild/meson'), {
      passed: ['t.py::a'],
      failed: ['t.py::a[1]', 't.py::a[2]'],
    });
    assert.deepEqual(listsOf(log), { passed: ['t.py::a'], failed: [] });
  });

  it("read pydantic's from the verbose lines, where skipped tests have ids", () => {
    const log = [
      '=== test session starts ===',
      't.py::a[1 - 2] PASSED   [ 20%]',
      't.py::b SKIPPED (old)   [ 40%]',
      't.py::c[FAILED] FAILED  [ 60%]',
      't.py::no_progress PASSED',
      't.py:8 FAILED without an id',
      '=== FAILURES ===',
      't.py::late PASSED [100%]',
    ].join('\n');
    const verdict = verdictOf(f2p(1, log, { repo: 'pydantic/pydantic' }));
    assert.deepEqual(verdict.failToPass, { passed: ['t.py::a[1 - 2]'], failed: ['t.py::c['] });
    assert.deepEqual(statuses(verdict).toSorted(), [
      'failed t.py::c[FAILED]',
      'passed t.py::a[1 - 2]',
      'skipped t.py::b',
    ]);
  });
});

describe('a FeatureBench candidate', () => {
  const adding = (path) => Buffer.from(`--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`);
  const codesAt = (level, paths) =>
    paths.map((path) =>
      codes({
        warnings: candidateWarnings({ level, failToPass: ['t.py'], passToPass: ['p.py'] }, adding(path)),
      }),
    );

  it('gets a warning for changing tests', () => {
    assert.deepEqual(codesAt(1, ['t.py', 'p.py', 'shop/cart.py']), [
      ['hidden-test-touched'],
      ['tests-changed'],
      [],
    ]);
  });

  it('gets none at Level 2, where the repository is restored over it', () => {
    assert.deepEqual(codesAt(2, ['t.py', 'p.py']), [[], []]);
  });
});
