import assert from 'node:assert/strict';
import { basename } from 'node:path';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { gradeLog } from '../../src/benchmarks/swebench/grade';
import { readRow } from '../../src/benchmarks/swebench/task';
import { isFailure } from '../../src/model/score';
import { diagnose } from '../../src/reports/diagnose';
import { evalLog, places, treeOf } from '../reports/project';
import { dataPath } from '../support/folders';
import { explainedRun, runFolders } from './graded-runs';

describe('the published SWE-bench runs', () => {
  const runs = [];
  const runOf = (folder) => runs.find((run) => run.folder === `grading/${folder}`);
  before(async () => {
    for (const folder of runFolders()) runs.push(await explainedRun(folder));
    assert.equal(runs.length, 190);
  });

  it('have a message for all but two failed tests, and a stack wherever the log has one', () => {
    const failed = runs.flatMap(({ verdict }) => verdict.tests.filter(isFailure));
    const stackless = failed.filter(({ stack }) => !stack);
    assert.ok(
      1 - stackless.length / failed.length > 0.97,
      `${stackless.length} of ${failed.length} have none`,
    );
    // The others passed, on a line that the official parser misreads.
    const unexplained = stackless.filter(
      ({ message }) => !message?.startsWith('The log shows that this test passed'),
    );
    // The first passed in a log that names no test, and the second ran with `--tb=no`.
    assert.deepEqual(
      unexplained.map(({ id }) => id),
      [
        'tests/test_extension.py::test_needs_extensions',
        'astropy/wcs/tests/test_wcs.py::test_zero_size_input',
      ],
    );
  });

  it('get a cause only where tests did not run or were not reported, and so never when resolved', () => {
    const caused = runs.flatMap(({ folder, verdict, causes }) =>
      causes.map(({ code, location }) =>
        [basename(folder), verdict.outcome, code, location?.path].filter(Boolean).join(' '),
      ),
    );
    assert.deepEqual(caused.sort(), [
      'django__django-13401 no-results crash django/db/migrations/state.py',
      'django__django-15400 no-results import-error django/utils/functional.py',
      ...[1072, 1154, 1606, 1707, 1854].map(
        (number) => `pvlib__pvlib-python-${number} no-results import-error pvlib/singlediode.py`,
      ),
      'pylint-dev__pylint-4551 unresolved import-error tests/unittest_pyreverse_writer.py',
      'pyvista__pyvista-4315 no-results import-error pyvista/_vtk.py',
      'sphinx-doc__sphinx-9711 no-results no-test-output',
    ]);
  });

  for (const [folder, message] of Object.entries({
    'claude-code-verified/sphinx-doc__sphinx-9711':
      /^Tests ran \(1 passed\), but no per-test result was printed/,
    'mini-lite-dev/pvlib__pvlib-python-1072':
      /^No tests ran: AttributeError: `np\.Inf` .*singlediode\.py:59\)\.$/,
    'mini-lite-test/django__django-15400':
      /^No tests ran: AttributeError: .* 'call' \(.*functional\.py:402\)\.$/,
  })) {
    it(`say what went wrong in ${folder}, and not that the patch did not apply`, () => {
      const { causes, verdict } = runOf(folder);
      assert.match(causes[0].message, message);
      assert.doesNotMatch(JSON.stringify([causes, verdict.warnings]), /appl/);
    });
  }

  it("give SymPy's bare names their assertion and line", () => {
    const [test] = runOf('claude-code-verified/sympy__sympy-15875').verdict.tests.filter(isFailure);
    assert.match(test.message, /^AssertionError at `assert e\.is_zero/);
    assert.deepEqual(places(test), ['sympy/core/tests/test_arit.py:1991']);
  });

  for (const [folder, resultLine, test] of [
    ['mini-lite-test/django__django-12113', 'FAIL\n', /in backends\.sqlite\.\S+\.test_custom_test_name\.$/],
    [
      'claude-code-verified/sympy__sympy-15875',
      'F\n',
      /in sympy\/core\/tests\/test_arit\.py::test_Add_is_zero\.$/,
    ],
    ['mini-lite-test/astropy__astropy-7746', 'FAILED\n', /in astropy\/\S+::test_zero_size_input\.$/],
  ]) {
    it(`name the test that was running, had ${folder} timed out in it`, async () => {
      const cut = (text) =>
        text.slice(0, text.indexOf(` ${resultLine}`, text.indexOf('Start Test Output')) + 1);
      const edit = (text) => `${cut(text)}\n\nTimeout error: 1800 seconds exceeded.`;
      const { causes } = await explainedRun(`grading/${folder}`, { edit });
      assert.deepEqual(
        causes.map(({ code }) => code),
        ['timeout'],
      );
      assert.match(causes[0].message, test);
    });
  }
});

describe('the docstring that django__django-16950 lists as its F2P test', () => {
  it('opens the method, whether or not the test ran', async () => {
    const file = await asyncBufferFromFile(dataPath('swebench', 'v5', 'verified.parquet'));
    const rows = await parquetReadObjects({ file, compressors });
    const task = readRow(rows.find((row) => row.instance_id === 'django__django-16950'));
    const { testPatch, evalScript, failToPass } = task.spec;
    const added = testPatch
      .split('\n@@')
      .at(-1)
      .match(/(?<=^\+).*/gm);
    const path = 'tests/model_formsets/test_uuid.py';
    const tree = treeOf({ [path]: ['class InlineFormsetTests:', ...added].join('\n') }, '/testbed');
    const method = /def (\w+)/.exec(added[1])[1];
    const command = /^\.\/tests\/runtests\.py .*/m.exec(evalScript)[0];
    const ran = `${method} (model_formsets.test_uuid.InlineFormsetTests.${method})\n${failToPass[0]} ... ok\n`;

    for (const [status, output] of [
      ['passed', ran],
      ['missing', ''],
    ]) {
      const text = evalLog(command, output);
      const [test] = (await diagnose(gradeLog(task, text).tests, [{ name: 'log', text }], tree)).tests;
      assert.deepEqual([test.status, test.location], [status, { path, line: 3 }]);
    }
  });
});
