import assert from 'node:assert/strict';
import { withoutCoverageRun } from '../../src/lines/python/command';
import { COVERAGE_PY } from '../../src/lines/python/pins';
import { linesOf, readSummary } from '../../src/lines/python/summary';

describe('line coverage in Python', () => {
  it("takes the task's own `coverage run` out of its command", () => {
    const rewritten = (line) => withoutCoverageRun(line.split(' '), 'PYTHON').join(' ');
    assert.equal(rewritten('coverage run -p --source a -m pytest -x'), 'PYTHON -m pytest -x');
    assert.equal(
      rewritten('python3 -m coverage run --rcfile=x runtests.py -m a'),
      'python3 runtests.py -m a',
    );
    assert.equal(rewritten('uv run bin/coverage3 run --module unittest'), 'uv run PYTHON -m unittest');
    assert.equal(rewritten('pytest -k coverage'), 'pytest -k coverage');
  });

  it('has a wheel for every Python from 3.5, on any machine', () => {
    const wheel = (major, minor, machine = 'x86_64') =>
      COVERAGE_PY.wheelFor({ machine, python: { executable: '/python', major, minor } })?.file;
    assert.match(wheel(3, 6, 'aarch64'), /^coverage-6\.2-cp36-.*aarch64/);
    assert.match(wheel(3, 10), /-cp310-.*x86_64/);
    assert.match(wheel(3, 5, 's390x'), /^coverage-5\.5-/);
    assert.match(wheel(3, 20), /-py3-none-any/);
    assert.deepEqual([wheel(2, 7), wheel(3, 4)], [undefined, undefined]);
  });

  it("files lines under the task's ids, and drops those of tests that were not asked for", () => {
    const byContext = [
      ['', [1]],
      ['["t.py::test_all[1]"]', [2]],
      ['["t.py::test_all[2]"]', [3]],
      ['["test_a (m.T.test_a)", "Adds up."]', [4]],
      ['["t.py::test_unasked"]', [5]],
    ];
    const tests = [
      { id: 't.py::test_all', group: 'failToPass' },
      { id: 'Adds up.', group: 'passToPass' },
    ];
    const summary = { files: [{ path: 'a.py', executable: [1, 2, 3, 4, 5], lastLines: [], byContext }] };
    const [{ executed, byTest, byGroup }] = linesOf(summary, tests, ['t.py::test_all', 'Adds up.']);
    assert.deepEqual(Object.fromEntries(byTest), { 't.py::test_all': [2, 3], 'Adds up.': [4] });
    assert.deepEqual([executed, byGroup], [[1, 2, 3, 4], { failToPass: [2, 3], passToPass: [4] }]);
  });

  it('gives an error, and not 0%, when nothing was measured', () => {
    const printed = JSON.stringify({ files: [], wasStarted: false, failure: 'No module named _sqlite3\n' });
    assert.throws(() => readSummary(printed, []), {
      code: 'coverage-not-started',
      details: ['No module named _sqlite3'],
    });
  });
});
