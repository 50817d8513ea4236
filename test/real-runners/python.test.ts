import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '../support/command';
import { tempFolder } from '../support/folders';
import { HIDDEN_TEST, packagingPatches, packagingTask } from '../tasks/packaging';
import { replaced } from '../tasks/swebench';
import { projectTask } from './project-task';
import { djangoProject, pythonImage, SLUG, sympyProject, WRAP } from './python-projects';

/** An attempt, for the tests of one `describe`. */
function attemptAt(dataset, patch) {
  const { run, json } = commandLine();
  let opened;
  before(async () => {
    const flags = patch ? ['--patch', '-'] : [];
    opened = await json(['open', await dataset(), '--no-editor', ...flags], { input: await patch?.() });
    assert.ok(opened.attempt, JSON.stringify(opened));
  });
  after(() => opened?.attempt && run(['delete', opened.attempt]));
  return {
    score: () => json(['score', opened.attempt]),
    async test(...words) {
      const { stdout, stderr: output } = await run(['--json', 'test', opened.attempt, ...words]);
      const { tests } = JSON.parse(stdout);
      assert.ok(tests, stdout);
      return { tests, output, statuses: Object.fromEntries(tests.map(({ id, status }) => [id, status])) };
    },
    edit(path, from, to) {
      const file = join(opened.folder, path);
      writeFileSync(file, replaced(readFileSync(file, 'utf8'), from, to));
    },
  };
}

describe("benchside test, with Python's runners", function () {
  this.timeout(900_000);

  describe('in Django', () => {
    const attempt = attemptAt(async () => projectTask(await djangoProject()));

    it('runs one test by its name, and one that is listed by its docstring', async () => {
      const { tests, statuses, output } = await attempt.test('test_wrap', 'test_other_units');
      assert.deepEqual(statuses, { [WRAP]: 'passed', 'Test other units.': 'passed' });
      assert.equal(tests[1].location.path, 'tests/utils_tests/test_timesince.py');
      assert.match(output, /^Ran 2 tests/m);
    });

    it('places the failure of a subtest', async () => {
      attempt.edit('django/utils/text.py', '.strip("-_")', '');
      const { tests, statuses } = await attempt.test('test_text.py');
      assert.deepEqual(statuses, { [SLUG]: 'failed', [WRAP]: 'passed' });
      assert.match(tests[0].message, /^AssertionError/);
      assert.equal(tests[0].stack[0].path, 'tests/utils_tests/test_text.py');
    });

    it('runs a file that the task does not list, and gives an import error', async () => {
      const { statuses } = await attempt.test('tests/utils_tests/test_hashable.py');
      assert.deepEqual(Object.values(statuses), ['passed', 'passed', 'passed']);
      attempt.edit('django/utils/text.py', 'def slugify', 'def slugify(');
      const { tests } = await attempt.test('test_wrap');
      assert.match(`${tests[0].status} ${tests[0].message}`, /^error .*SyntaxError/);
    });
  });

  describe('in SymPy', () => {
    const attempt = attemptAt(async () => projectTask(await sympyProject()));

    it('runs one test by its bare name', async () => {
      const { statuses, output } = await attempt.test('test_structure');
      assert.deepEqual(statuses, { test_structure: 'passed' });
      assert.match(output, /tests finished: 1 passed/);
    });

    it('places a failure, and then runs only that', async () => {
      attempt.edit(
        'sympy/core/basic.py',
        'return any(self._has(pattern) for pattern in patterns)',
        'return bool(patterns) and any(self._has(p) for p in patterns) or not patterns',
      );
      const { tests, statuses } = await attempt.test();
      assert.deepEqual(statuses, { test_structure: 'passed', test_doit: 'passed', test_has: 'failed' });
      assert.equal(tests[2].stack[0].path, 'sympy/core/tests/test_basic.py');
      assert.deepEqual((await attempt.test('--failed')).statuses, { test_has: 'failed' });
    });
  });

  describe('in a unittest project that names no command', () => {
    const [adds, skips] = ['tests.test_sum.SumTest.test_adds', 'tests.test_sum.SumTest.test_skips'];
    const tests = `import unittest\nfrom sums import add\n\n\nclass SumTest(unittest.TestCase):
    def test_adds(self):\n        self.assertEqual(add(1, 2), 3)\n
    @unittest.skip("later")\n    def test_skips(self):\n        pass\n`;
    const attempt = attemptAt(async () =>
      projectTask({
        image: await pythonImage(),
        folder: tempFolder({
          'sums.py': 'add = lambda a, b: a - b\n',
          'tests/__init__.py': '',
          'tests/test_sum.py': tests,
        }),
        hidden: /test_sum/,
        ids: [adds, skips],
      }),
    );

    it('places a failure, and follows the fix', async () => {
      const [{ status, stack, location }] = (await attempt.test('test_adds')).tests;
      assert.deepEqual([status, location.line, stack[0].line], ['failed', 6, 7]);
      attempt.edit('sums.py', 'a - b', 'a + b');
      assert.deepEqual((await attempt.test()).statuses, { [adds]: 'passed', [skips]: 'skipped' });
    });
  });

  const featureTask = (level) => async () =>
    join(tempFolder({ 'rows.jsonl': JSON.stringify(await packagingTask(level)) }), 'rows.jsonl');
  const failures = ({ tests }) => tests.filter(({ status }) => status !== 'passed').length;

  describe("in FeatureBench's Level 1", () => {
    const attempt = attemptAt(featureTask(1), async () => (await packagingPatches()).partial);

    it('runs a test by name, with each of its parameters', async () => {
      const { tests } = await attempt.test('test_valid_license_expression');
      assert.ok(tests.length > 1);
      for (const { id, group, status } of tests)
        assert.match(`${group} ${status} ${id}`, /^failToPass failed .*::test_valid_license_expression\[/);
    });

    it('fails as many tests as the official score, and runs those again', async () => {
      const run = await attempt.test();
      assert.deepEqual(new Set(run.tests.map(({ group }) => group)), new Set(['failToPass', 'passToPass']));
      assert.equal(failures(run), failures(await attempt.score()));
      assert.equal(failures(await attempt.test('--failed')), failures(run));
    });
  });

  describe("in FeatureBench's Level 2", () => {
    const attempt = attemptAt(featureTask(2), async () => (await packagingPatches()).level2Bad);
    const keywords = `${HIDDEN_TEST}::TestRawMetadata::test_keywords`;

    it("tests the solver's package as installed, and never an earlier installation", async () => {
      assert.deepEqual(new Set(Object.values((await attempt.test(keywords)).statuses)), new Set(['failed']));
      const masked = /(def _parse_keywords.*\n +)raise NotImplementedError/;
      attempt.edit('agent_code/__init__.py', masked, '$1return [word.strip() for word in data.split(",")]');
      const { tests } = await attempt.test(HIDDEN_TEST);
      assert.deepEqual([failures({ tests }), tests.length > 100], [0, true]);
      attempt.edit('setup.py', 'setup(', 'setup((');
      assert.match((await attempt.test(keywords)).tests[0].message, /^The build failed/);
    });
  });
});
