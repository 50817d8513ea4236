import assert from 'node:assert/strict';
import { gradeLog } from '../../../src/benchmarks/swebench/grade';
import { readRow } from '../../../src/benchmarks/swebench/task';
import { verdictLabel } from '../../../src/model/score';
import { classicRow, marked, task } from './rows';

const BOTH_PASS = ['PASSED t.py::new', 'PASSED t.py::old'];

const grade = (log, columns) => gradeLog(task(columns), log);
const statuses = ({ tests }) => tests.map(({ status }) => status);
const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe('Grading a SWE-bench log', () => {
  it('resolves a task whose tests all pass, whatever other tests do', () => {
    const verdict = grade(marked(...BOTH_PASS, 'FAILED t.py::other'));
    assert.equal(verdictLabel(verdict), 'Resolved · F2P 1/1 · P2P 1/1');
    assert.deepEqual(verdict.warnings, []);
  });

  it('fails a missing test, and tells it from one that failed', () => {
    const verdict = grade(marked('FAILED t.py::new', 'SKIPPED [1] t.py:774: needs 2 cores'));
    assert.equal(verdictLabel(verdict), 'Unresolved · F2P 0/1 · P2P 0/1');
    assert.deepEqual(statuses(verdict), ['failed', 'missing']);
  });

  it('counts a skip against F2P, but not against P2P', () => {
    const verdict = grade(marked('SKIPPED t.py::new', 'SKIPPED t.py::old'));
    assert.equal(verdictLabel(verdict), 'Unresolved · F2P 0/1 · P2P 1/1');
    assert.deepEqual(statuses(verdict), ['skipped', 'skipped']);
  });

  it('counts an expected failure as a pass, and warns when an F2P test never passed', () => {
    const verdict = grade(marked('XFAIL t.py::new', 'XFAIL t.py::old'));
    assert.ok(verdict.resolved);
    assert.deepEqual(codes(verdict), ['xfail-counted']);
    assert.match(verdict.warnings[0].message, /never passed: t\.py::new\.$/);
  });

  it('leaves a test of unknown status out of both lists, and warns', () => {
    const verdict = grade(marked('FAILED: t.py::new', 'PASSED t.py::old'));
    assert.equal(verdictLabel(verdict), 'Resolved · P2P 1/1');
    assert.deepEqual(codes(verdict), ['tests-not-counted']);
  });

  it('looks only for exact failures when the task is fail_only', () => {
    const columns = { eval_type: 'fail_only', FAIL_TO_PASS: ['a[x', 'b', 'c'], PASS_TO_PASS: ['d'] };
    const verdict = grade(marked('FAILED a[xy]', 'ERROR b', 'FAILED d'), columns);
    assert.equal(verdictLabel(verdict), 'Unresolved · F2P 3/3 · P2P 0/1');
    assert.deepEqual(statuses(verdict), ['passed', 'error', 'passed', 'failed']);
  });

  it('reads outside the markers only when nothing is between them', () => {
    assert.ok(grade(`${marked('2 passed')}${BOTH_PASS.join('\n')}`).resolved);
    assert.deepEqual(statuses(grade(`${marked('PASSED t.py::new')}PASSED t.py::old`)), ['passed', 'missing']);
  });

  it('is not upset by a bare status, colours, or bytes that are not UTF-8', () => {
    const noise = ['PASSED', '\x1b[31mFAILED\x1b[0m', Buffer.from([0xff, 0xc3, 0]).toString()];
    assert.ok(grade(marked(...noise, ...BOTH_PASS)).resolved);
  });

  it('grades a Django test by its docstring', () => {
    const columns = { log_parser: 'parse_log_django', FAIL_TO_PASS: ['Adds two numbers.'], PASS_TO_PASS: [] };
    assert.ok(grade(marked('test_add (m.Case.test_add)', 'Adds two numbers. ... ok'), columns).resolved);
  });

  it('warns when the hidden tests could not be put in place', () => {
    const setUp = [
      '+ git checkout 0123 t.py',
      "error: pathspec 't.py' did not match any file(s) known to git",
      '+ git apply -v -',
    ];
    const clean = [...setUp, 'Applied patch t.py cleanly.', '+ pip install .', 'error: no network'];
    assert.deepEqual(grade([...clean, marked(...BOTH_PASS)].join('\n')).warnings, []);

    const clash = 'error: t.py: already exists in working directory';
    const verdict = grade([...setUp, clash, marked(...BOTH_PASS)].join('\n'));
    assert.ok(verdict.resolved);
    assert.deepEqual(codes(verdict), ['test-patch-failed']);
    assert.match(verdict.warnings[0].message, /: t\.py: already exists in working directory\.$/);
  });

  it('refuses a task that has no parser here, and says what to do', () => {
    assert.throws(() => grade(marked(), { log_parser: 'parse_log_jest' }), { code: 'unsupported-parser' });
    assert.throws(() => gradeLog(readRow(classicRow()), marked()), { code: 'classic-row', remedy: /Hub/ });
  });

  describe('with an id that was cut at a space', () => {
    const cut = { FAIL_TO_PASS: ['t.py::a[x'], PASS_TO_PASS: [] };
    const whole = { ...cut, log_parser: 'parse_log_pytest_v2' };
    const mixed = ['FAILED t.py::a[x y] - boom', 'PASSED t.py::a[x z]'];

    it('goes by the last result where the parser cuts too, and shows the collision', () => {
      for (const [lines, resolved] of [
        [mixed, true],
        [mixed.toReversed(), false],
      ]) {
        const verdict = grade(marked(...lines), cut);
        assert.equal(verdict.resolved, resolved);
        assert.deepEqual(codes(verdict), ['test-names-collide']);
        assert.match(verdict.warnings[0].message, /FAILED t\.py::a\[x y\][,)]/);
        assert.match(verdict.warnings[0].message, /PASSED t\.py::a\[x z\][,)]/);
      }
    });

    it('fails it in either order where the parser keeps ids whole', () => {
      for (const lines of [mixed, mixed.toReversed()]) {
        const verdict = grade(marked(...lines), whole);
        assert.deepEqual([verdict.resolved, statuses(verdict)], [false, ['failed']]);
        assert.deepEqual(codes(verdict), ['test-names-collide']);
      }
    });

    it('passes it when all that it stands for pass, or an exact match does', () => {
      const agreeing = grade(
        marked('PASSED t.py::a[x y]', 'PASSED t.py::a[x z]', 'FAILED t.py::a[y]'),
        whole,
      );
      assert.deepEqual([agreeing.resolved, agreeing.warnings], [true, []]);
      assert.ok(grade(marked('PASSED t.py::a[x', 'FAILED t.py::a[x y]'), whole).resolved);
    });

    it('sees no collision in a test that fails in its tear-down', () => {
      const verdict = grade(marked('PASSED t.py::a[x - y]', 'ERROR t.py::a[x - y] - boom'), cut);
      assert.deepEqual([statuses(verdict), verdict.warnings], [['error'], []]);
    });
  });

  describe('that the harness does not grade', () => {
    const passing = marked(...BOTH_PASS);
    const CASES = [
      ['no per-test line', marked('1 passed'), 'no-results', /finds no test's result/],
      ['no markers', BOTH_PASS.join('\n'), 'no-results', /lacks ">>>>> Start/],
      ['no end', passing.replace('End', ''), 'no-results', /cut short/],
      ['a failing exit, but no failure', `${passing}>>>>> Test Exit Code: 1`, 'no-results', /status 1/],
      ['a marker of failure', `${passing}>>>>> Reset Failed`, 'no-results', /Reset Failed/],
      ['a test that prints a marker', marked('>>>>> Patch Apply Failed'), 'no-results', /holds/],
      ['a patch that did not apply', '>>>>> Patch Apply Failed', 'patch-failed', /did not apply/],
      ['a marker of a timeout', `${passing}>>>>> Tests Timed Out`, 'timeout', /time limit/],
      ['a note of a timeout', `${passing}\n\nTimeout error: 1800 seconds exceeded.`, 'timeout', /time limit/],
    ];
    for (const [name, log, outcome, reason] of CASES) {
      it(`gives ${outcome}, no lists and the reason for ${name}`, () => {
        const verdict = grade(log);
        const none = { passed: [], failed: [] };
        assert.deepEqual([verdict.resolved, verdict.failToPass, verdict.passToPass], [false, none, none]);
        assert.deepEqual([verdict.outcome, ...codes(verdict)], [outcome, outcome]);
        assert.match(verdict.warnings[0].message, reason);
      });
    }

    it('still shows how far a stopped run came', () => {
      const verdict = gradeLog(task(), "+ : '>>>>> Start Test Output'\nPASSED t.py::new", { timedOut: true });
      assert.deepEqual([verdict.outcome, statuses(verdict)], ['timeout', ['passed', 'missing']]);
    });

    it('names the line that crashes the official Django parser', () => {
      const columns = { log_parser: 'parse_log_django', FAIL_TO_PASS: ['a'], PASS_TO_PASS: [] };
      const verdict = grade(marked('ERROR:root:boom', 'a ... ok'), columns);
      assert.deepEqual([verdict.outcome, statuses(verdict)], ['no-results', ['passed']]);
      assert.match(verdict.warnings[0].message, /crashes on the line "ERROR:root:boom"/);
    });

    it("does grade a failing exit with any failure, and a JavaScript runner's summary", () => {
      assert.ok(grade(`${marked(...BOTH_PASS, 'ERROR x')}>>>>> Test Exit Code: 1`).resolved);
      assert.equal(verdictLabel(grade(marked('30 passing'))), 'Unresolved · F2P 0/1 · P2P 0/1');
      assert.equal(grade(marked('0 passing')).outcome, 'no-results');
    });
  });
});
