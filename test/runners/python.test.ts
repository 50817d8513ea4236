import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine, commandsOf } from '../../src/runners/command';
import { runnerFor } from '../../src/runners/registry';

function taskOf(command, { ids = [], paths = [], hiddenPaths = [] } = {}) {
  return { ids, commands: commandsOf(command), hiddenPaths, paths: [...paths, ...hiddenPaths] };
}

function commandsFor(task, tests, files = []) {
  const selection = { tests: tests.map((test) => (typeof test === 'string' ? { id: test } : test)), files };
  return runnerFor(task).invocation(task, selection).commands.map(commandLine);
}

function arrivalsIn(task, output) {
  return output
    .split('\n')
    .map(runnerFor(task).reader(task))
    .flatMap((arrivals, line) =>
      arrivals.map(({ id, alias, status }) => [line + 1, alias ?? id, status].join(' ')),
    );
}

const FLAGS = '-vv --continue-on-collection-errors';

describe('pytest', () => {
  it("keeps the task's program, variables and options, and replaces its targets", () => {
    const task = taskOf(
      "cd . && TZ=UTC uv run pytest -q -c tox.ini --ignore tests/slow tests -k 'a or b' t.py::x | tee log",
      {
        paths: ['tox.ini', 'tests/slow/test_a.py'],
      },
    );
    assert.deepEqual(commandsFor(task, ['tests/test_b.py::B::test_c']), [
      `(cd . && TZ=UTC uv run pytest -c tox.ini --ignore tests/slow -k 'a or b' ${FLAGS} tests/test_b.py::B::test_c)`,
    ]);
  });

  it('goes through tox, and takes no installation for a run', () => {
    const task = taskOf('pip install pytest\ntox --current-env -epy39 -v -- tests/test_a.py');
    assert.deepEqual(commandsFor(task, [], ['t.py']), [`tox --current-env -epy39 -v -- ${FLAGS} t.py`]);
    assert.equal(runnerFor(taskOf('pip install pytest')), undefined);
  });

  it('runs every parameter of a test whose id a list has cut or shortened', () => {
    const ids = ['t.py::a[x', 't.py::a[y]', 't.py::b[/data.csv]', 't.py::c[[1]', 't.py::d[1-2]'];
    assert.deepEqual(commandsFor(taskOf('pytest'), ids), [
      `pytest ${FLAGS} t.py::a t.py::b t.py::c 't.py::d[1-2]'`,
    ]);
  });

  it('gives the ids of each file a process, until whole files are quicker, and parts files of one name', () => {
    const idsIn = (...files) =>
      commandsFor(
        taskOf('pytest'),
        files.map((file) => `${file}::t`),
      ).map((line) => line.split(`${FLAGS} `)[1]);
    assert.deepEqual(idsIn('a.py', 'b.py'), ['a.py::t', 'b.py::t']);
    assert.deepEqual(idsIn('a.py', 'b.py', 'c.py', 'd.py', 'x/a.py'), ['a.py b.py c.py d.py', 'x/a.py']);
  });

  it('reports each result on its own line, and none that a failure quotes', () => {
    const output = `=== test session starts ===
t.py::a[x y] PASSED  [ 50%]
[gw1] [100%] FAILED t.py::b
=== FAILURES ===
--- Captured stdout call ---
=== test session starts ===
t.py::a[x y] FAILED`;
    assert.deepEqual(arrivalsIn(taskOf('pytest'), output), ['2 t.py::a[x y] passed', '3 t.py::b failed']);
  });
});

describe('unittest', () => {
  it("runs CPython's tests by their dotted names", () => {
    const task = taskOf('./python -m unittest');
    assert.deepEqual(commandsFor(task, ['test.test_a.A.test_b'], ['Lib/test/test_c/__init__.py']), [
      './python -m unittest test.test_c test.test_a.A.test_b -v',
    ]);
  });

  it('streams the results of a real run', () => {
    const output = readFileSync(join(__dirname, '../reports/fixtures/python/output/unittest.txt'), 'utf8');
    const arrivals = arrivalsIn(taskOf('python -m unittest discover'), output);
    const finished = output
      .split('\n')
      .flatMap((line, index) =>
        /^\S.* \.\.\. (ok|FAIL|ERROR)$/.test(line) && !/loader|setUp/.test(line) ? [index + 1] : [],
      );
    assert.ok(finished.length > 1);
    assert.deepEqual(
      finished.filter((line) => !arrivals.some((arrival) => arrival.startsWith(`${line} `))),
      [],
    );
  });
});

describe("Django's runner", () => {
  const OPTIONS = './tests/runtests.py --verbosity 2 --settings=test_sqlite --parallel 1';
  const task = taskOf(`${OPTIONS} shop.tests`, { paths: ['django/__init__.py'] });
  const path = 'tests/shop/tests.py';

  it('takes labels from ids and from where a docstring was found, and runs the module of a mixin', () => {
    const tests = [
      'test_a (shop.tests.A)',
      { id: 'Adds up.', path, names: ['A', 'test_b'] },
      { id: 'Is shared.', path: 'tests/till/tests.py', names: ['TillMixin', 'test_c'] },
    ];
    assert.deepEqual(commandsFor(task, tests), [
      `${OPTIONS} shop.tests.A.test_a shop.tests.A.test_b till.tests`,
    ]);
  });

  it("runs the task's own labels for a docstring that was not found", () => {
    assert.deepEqual(commandsFor(task, ['Is inherited.']), [`${OPTIONS} shop.tests`]);
  });

  it('reports a test with a docstring, and one that prints', () => {
    const output = 'test_a (shop.A)\nAdds up. ... ok\ntest_b (shop.A) ... noise\nFAIL';
    assert.deepEqual(arrivalsIn(task, output), ['2 Adds up. passed', '4 shop.A.test_b failed']);
  });
});

describe("SymPy's runner", () => {
  const task = taskOf('W=ignore bin/test -C --verbose s/test_a.py', {
    ids: ['test_x', 'test_y'],
    paths: ['bin/test', 'sympy/__init__.py'],
  });

  it("picks tests by keyword, and runs all of them by the task's own command", () => {
    assert.deepEqual(commandsFor(task, ['test_x']), ['W=ignore bin/test -C --verbose s/test_a.py -k test_x']);
    assert.deepEqual(commandsFor(task, task.ids), ['W=ignore bin/test -C --verbose s/test_a.py']);
  });

  it('reports each test as it ends', () => {
    const output = 's/test_a.py[3] \ntest_x ok\ntest_y noise\nE\ntest_z F      [FAIL]';
    assert.deepEqual(arrivalsIn(task, output), ['2 test_x passed', '4 test_y error', '5 test_z failed']);
  });
});
