import assert from 'node:assert/strict';
import fc from 'fast-check';
import { gradeLog } from '../../../src/benchmarks/swebench/grade';
import { PARSERS } from '../../../src/benchmarks/swebench/parsers/names';
import { expectedIds, hostileLog } from './hostile-logs';
import { marked, task } from './rows';

const parse = (parser, ...lines) =>
  Object.fromEntries(
    PARSERS.get(`parse_log_${parser}`)(lines.join('\n')).results.map(({ name, status }) => [name, status]),
  );

describe("SWE-bench's log parsers", () => {
  it('pytest reads the summary, cuts ids at a space, and takes no count of skips for a test', () => {
    const statuses = parse(
      'pytest',
      't.py::verbose PASSED',
      'PASSED t.py::a[x y]',
      'FAILED t.py::b - assert 1 == 2',
      'XFAIL t.py::c',
      'ERROR t.py::d',
      'SKIPPED [1] t.py:774: needs 2 cores',
      'PASSED     [100%]',
      'PASSED',
      '\x1b[32mPASSED\x1b[0m t.py::coloured',
    );
    assert.deepEqual(statuses, {
      't.py::a[x': 'PASSED',
      't.py::b': 'FAILED',
      't.py::c': 'XFAIL',
      't.py::d': 'ERROR',
      '[100%]': 'PASSED',
    });
  });

  it("splits at Python's white space, not JavaScript's", () => {
    assert.deepEqual(parse('pytest', 'PASSED\x1fa\x85b', 'PASSED c\ufeffd'), {
      a: 'PASSED',
      'c\ufeffd': 'PASSED',
    });
  });

  it('pytest_options shortens a parameter that is an absolute path', () => {
    const names = ['a[/tmp/x/y.py]', 'b[//host/y]', 'c[/x/*.py]', 'd[1]tail'];
    const statuses = parse('pytest_options', ...names.map((name) => `PASSED ${name}`));
    assert.deepEqual(Object.keys(statuses), ['a[/y.py]', 'b[//host/y]', 'c[/x/*.py]', 'd[1]']);
  });

  it('pytest_v2 keeps ids whole, drops colours, and reads old verbose lines', () => {
    const statuses = parse(
      'pytest_v2',
      '\x1b[32mPASSED\x1b[0m t.py::a[x  y]',
      'FAILED t.py::b[1 - 2] - boom',
      'ERROR t.py::c - boom',
      't.py::d SKIPPED',
    );
    assert.deepEqual(statuses, {
      't.py::a[x y]': 'PASSED',
      't.py::b[1': 'FAILED',
      't.py::c - boom': 'ERROR',
      't.py::d': 'SKIPPED',
    });
  });

  it('matplotlib writes mouse buttons as numbers', () => {
    assert.deepEqual(parse('matplotlib', 'PASSED a[MouseButton.LEFT-MouseButton.RIGHT]'), {
      'a[1-3]': 'PASSED',
    });
  });

  it('seaborn knows only passes and failures', () => {
    const statuses = parse('seaborn', 'a PASSED [ 50%]', 'PASSED b', 'FAILED c - boom', 'XFAIL d', 'ERROR e');
    assert.deepEqual(statuses, { a: 'PASSED', b: 'PASSED', c: 'FAILED' });
  });

  it('sympy reads progress and headings, but not a result that shares its line with the total', () => {
    const statuses = parse(
      'sympy',
      'test_a ok',
      'test_b F',
      'test_c E',
      'test_d ok  [OK]',
      '__ t.py:test_b __',
    );
    assert.deepEqual(statuses, {
      test_a: 'PASSED',
      test_b: 'FAILED',
      test_c: 'ERROR',
      't.py:test_b': 'FAILED',
    });
  });

  it('django names a test by its docstring, and follows it through what it prints', () => {
    const statuses = parse(
      'django',
      'test_a (m.Case)',
      'Adds two numbers. ... ok',
      "test_b (m.Case) ... skipped 'no database'",
      'test_c (m.Case) ... a line of its own',
      'ok',
      'test_d (m.Case) ... Testing against Django installed in /x',
      'Migrating ... done',
      'System check identified no issues (0 silenced).',
      'ok',
      'test_e (m.Case) ... FAIL',
      'ERROR: test_f (m.Case)',
    );
    assert.deepEqual(statuses, {
      'Adds two numbers.': 'PASSED',
      'test_b (m.Case)': 'SKIPPED',
      'test_c (m.Case)': 'PASSED',
      'test_d (m.Case)': 'PASSED',
      Migrating: 'PASSED',
      'test_e (m.Case)': 'FAILED',
      test_f: 'ERROR',
    });
  });

  const FORMATS = {
    pytest: (id, passes) => (passes ? `PASSED ${id}` : `FAILED ${id} - boom`),
    django: (id, passes) => `${id} ... ${passes ? 'ok' : 'FAIL'}`,
    sympy: (id, passes) => `${id} ${passes ? 'ok' : 'F'}`,
  };
  const check = (property) => fc.assert(property, { seed: 3, numRuns: 150 });

  for (const parser of [
    'pytest',
    'pytest_options',
    'pytest_v2',
    'matplotlib',
    'seaborn',
    'django',
    'sympy',
  ]) {
    const log_parser = `parse_log_${parser}`;

    it(`${parser} reads back any results that its runner prints, with any line ending`, () => {
      const results = fc.dictionary(fc.stringMatching(/^test_[a-z0-9_]{1,9}$/), fc.boolean(), { minKeys: 1 });
      const print = FORMATS[parser] ?? FORMATS.pytest;
      check(
        fc.property(results, fc.constantFrom('\n', '\r\n', '\r'), (passing, ending) => {
          const ids = Object.keys(passing);
          const log = marked(...ids.map((id) => print(id, passing[id]))).replaceAll('\n', ending);
          const { failToPass, tests } = gradeLog(
            task({ log_parser, FAIL_TO_PASS: ids, PASS_TO_PASS: [] }),
            log,
          );
          assert.deepEqual(
            failToPass.passed,
            ids.filter((id) => passing[id]),
          );
          assert.ok(tests.every(({ id, status }) => status === (passing[id] ? 'passed' : 'failed')));
        }),
      );
    });

    it(`${parser} gives a coherent verdict on any hostile log`, () => {
      check(
        fc.property(hostileLog(parser), expectedIds, expectedIds, (log, FAIL_TO_PASS, PASS_TO_PASS) => {
          const verdict = gradeLog(task({ log_parser, FAIL_TO_PASS, PASS_TO_PASS }), log);
          const failed = [...verdict.failToPass.failed, ...verdict.passToPass.failed];
          assert.equal(verdict.resolved, verdict.outcome === 'resolved');
          assert.equal(failed.length > 0, verdict.outcome === 'unresolved');
          assert.deepEqual(
            verdict.tests.map(({ id }) => id),
            verdict.outcome === 'patch-failed' ? [] : [...FAIL_TO_PASS, ...PASS_TO_PASS],
          );
        }),
      );
    });

    // Were any rule quadratic, this would take hours.
    it(`${parser} gets through huge lines`, () => {
      const pieces = [
        ' ',
        '1',
        '[',
        '_ a.py:',
        ' ... Internal Server Error: /',
        ' ... Testing against Django installed in ',
      ];
      const huge = pieces.map((piece) => piece.repeat(1e6 / piece.length));
      const graded = task({ log_parser, FAIL_TO_PASS: ['test_a'], PASS_TO_PASS: [] });
      const print = FORMATS[parser] ?? FORMATS.pytest;
      const lines = [...huge.map((text) => `FAILED x${text}x`), '/', 'ok', print('test_a', true)];
      assert.equal(gradeLog(graded, marked(...lines)).outcome, 'resolved');
      assert.equal(gradeLog(graded, marked(...huge.slice(0, 3))).outcome, 'no-results');
    });
  }
});
