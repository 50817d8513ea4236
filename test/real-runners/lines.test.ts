import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readReports } from '../../src/lines/reports/read';
import { BASE_IMAGE, ensureBaseImage } from '../rig/images';
import { tempFolder, writeTree } from '../support/folders';
import { assertTillOnGold, attemptAt, GOLD, NET, PRICES, TAX, tillTask } from '../tasks/till';
import { projectTask } from './project-task';
import { djangoProject, sympyProject } from './python-projects';
import { condaPythonImage, JACOCO, jacocoImage, JAVA_PROJECT, nodeImage } from './toolchains';

const python39 = () => condaPythonImage('3.9', ['pip', 'pytest', 'pytest-cov', 'pytest-xdist', 'tox']);
const onGold = (attempt, ...words) => attempt.json('test', ...words, '--coverage', 'gold');

describe('line coverage', function () {
  this.timeout(900_000);

  const setUps = {
    'Python 3.5': async () => tillTask({ image: await condaPythonImage('3.5', ['pytest']) }),
    'Python 3.6': async () => tillTask({ image: await condaPythonImage('3.6', ['pytest']) }),
    'Python 3.14': async () => tillTask({ image: await condaPythonImage('3.14', ['pytest']) }),
    'Python 3.9, with xdist, pytest-cov and warnings as errors': async () =>
      tillTask(
        { image: await python39() },
        {
          'pytest.ini': '[pytest]\naddopts = -n 2 --cov till --cov-fail-under 100\nfilterwarnings = error\n',
        },
      ),
    "the task's own `coverage run`": async () =>
      tillTask({
        image: await python39(),
        command: 'coverage run --source till -m pytest tests/test_prices.py',
      }),
    "an environment that the task's set-up activates": async () =>
      tillTask({
        image: await ensureBaseImage().then(() => BASE_IMAGE),
        setUp: [
          'python -m venv --without-pip --system-site-packages /tmp/env && . /tmp/env/bin/activate',
          `echo 'import sys; assert sys.prefix == "/tmp/env"' >conftest.py`,
        ].join('\n'),
        command: 'coverage run -m pytest tests/test_prices.py',
      }),
    tox: async () =>
      tillTask(
        { image: await python39(), command: 'tox -e py -- tests/test_prices.py' },
        {
          'tox.ini':
            '[tox]\nskipsdist = true\n[testenv]\nsitepackages = true\ncommands = python -m pytest {posargs}\n',
        },
      ),
  };
  for (const [name, task] of Object.entries(setUps)) {
    describe(`in ${name}`, () => {
      const attempt = attemptAt(task);
      it("gives each test's lines", async () => assertTillOnGold(await onGold(attempt)));
    });
  }

  describe('in a package that is installed as a copy', () => {
    const attempt = attemptAt(async () =>
      projectTask({
        image: await python39(),
        folder: tempFolder({
          'setup.py':
            'from setuptools import setup\nsetup(name="till", packages=["till"], package_dir={"": "src"})\n',
          'src/till/__init__.py': '',
          'tests/test_tax.py':
            'def test_tax():\n    from till.tax import with_tax\n    assert with_tax(5) == 6\n',
        }),
        hidden: /test_tax/,
        setUp: 'python -m pip install --no-index --no-build-isolation .',
        command: 'pytest tests/test_tax.py',
        ids: ['tests/test_tax.py::test_tax'],
        gold: { [`src/${TAX}`]: GOLD[TAX] },
      }),
    );

    it("maps its lines to the repository, and leaves nothing of gold's installed", async () => {
      const [file] = (await onGold(attempt)).coverage.files;
      assert.deepEqual([file.path, file.executed], [`src/${TAX}`, [1, 2]]);
      assert.match((await attempt.json('test')).tests[0].message, /No module named 'till.tax'/);
    });
  });

  describe('in unittest', () => {
    const tests = `import multiprocessing, os, sys, unittest
from till.prices import label, total


class PricesTest(unittest.TestCase):
    def test_a_tracer(self):
        sys.settrace(None)

    def test_fork(self):
        worker = multiprocessing.get_context("fork").Process(target=label, args=(1,))
        worker.start()
        worker.join()

    def test_site(self):
        self.assertEqual(os.environ["CUSTOMISED"], "yes")
        self.assertRaises(ImportError, __import__, "coverage")
        total([])
`;
    const ids = ['a_tracer', 'fork', 'site'].map((name) => `test_${name} (tests.test_prices.PricesTest)`);
    const attempt = attemptAt(async () => {
      await ensureBaseImage();
      const command = 'PYTHONPATH=/testbed/site python -m unittest tests.test_prices';
      const site = 'import os\nos.environ["CUSTOMISED"] = "yes"\n';
      return tillTask(
        { image: BASE_IMAGE, command, ids, passToPass: [] },
        { 'tests/test_prices.py': tests, 'site/sitecustomize.py': site },
      );
    });

    it("follows a fork, outlives a test's own tracer, and keeps the task's sitecustomize", async () => {
      const { status, coverage, warnings } = await onGold(attempt);
      assert.deepEqual(coverage.files[0].byTest, { [ids[1]]: [14], [ids[2]]: [5, 8, 10] });
      assert.deepEqual([status, coverage.reach.outsideTests, warnings[0].code], [0, 3, 'tracer-displaced']);
    });
  });

  for (const [name, project, path, expected] of [
    ['Django', djangoProject, 'django/utils/timesince.py', ['Test other units.']],
    ['SymPy', sympyProject, 'sympy/core/basic.py', ['test_doit', 'test_has', 'test_structure']],
  ]) {
    describe(`in ${name}`, () => {
      const attempt = attemptAt(async () => projectTask(await project()));

      it("names the tests as the task's list does", async () => {
        writeTree(attempt.folder, {
          [path]: `${readFileSync(join(attempt.folder, path), 'utf8')}\nADDED = 1\n`,
        });
        const { status, coverage } = await attempt.json('test', '--coverage');
        assert.deepEqual(Object.keys(coverage.files[0].byTest).sort(), expected);
        assert.deepEqual([status, coverage.reach.reached, coverage.reach.added], [0, 1, 1]);
        const counts = Object.values(coverage.files[0].byTest).map((lines) => lines.length);
        assert.equal(new Set(counts).size, expected.length);
      });
    });
  }

  describe("in coverage.py's own reports", () => {
    const attempt = attemptAt(async () =>
      tillTask(
        { image: await python39() },
        { ...GOLD, 'use.py': 'import till.prices\ntill.prices.total([])\n' },
      ),
    );

    for (const [format, name] of [
      ['lcov', 'LCOV'],
      ['xml', 'Cobertura'],
    ]) {
      it(`reads ${name}`, async () => {
        const options = '--rcfile /dev/null --data-file /tmp/data';
        const script = `coverage run ${options} --source till use.py && coverage ${format} ${options} -q -o /tmp/out && cat /tmp/out`;
        const { stdout } = await attempt.text('exec', '--', 'sh', '-c', script);
        const reports = new Map([['/testbed/out/report', Buffer.from(stdout)]]);
        const { formats, files } = readReports(reports, { root: '/testbed', paths: [], wanted: [PRICES] });
        const [executable, executed] = [
          [1, 4, 5, 7, 8, 9, 10, 13, 14],
          [1, 4, 5, 8, 10, 13],
        ];
        assert.deepEqual([formats, files], [[name], [{ path: PRICES, executable, executed }]]);
      });
    }
  });

  describe('under Maven, with JaCoCo', () => {
    const source = 'cart/src/main/java/shop/Sign.java';
    const sign = `package shop;\n\nclass Sign {\n    static int of(int n) {\n        if (n < 0)
            return -1;\n        if (n > 0)\n            return 1;\n        return 0;\n    }\n}\n`;
    const test = `package shop;\n\nimport org.junit.jupiter.api.Test;\n\nclass SignTest {
    @Test void negative() { Sign.of(-1); }\n    @Test void zero() { Sign.of(0); }\n}\n`;
    const task = (goals) => async () => {
      const poms = ['pom.xml', 'cart/pom.xml', 'prices/pom.xml', 'prices/src/main/java/shop/Prices.java'];
      const files = poms.map((path) => [path, readFileSync(join(JAVA_PROJECT, path))]);
      return projectTask({
        image: await jacocoImage(),
        folder: tempFolder({ ...Object.fromEntries(files), 'cart/src/test/java/shop/SignTest.java': test }),
        hidden: /SignTest/,
        command: `mvn -o ${goals}`,
        ids: ['shop.SignTest#negative'],
        passToPass: ['shop.SignTest#zero'],
        gold: { [source]: sign },
      });
    };
    const attempt = attemptAt(task(`${JACOCO}:prepare-agent test ${JACOCO}:report`));

    it('keeps F2P and P2P apart', async () => {
      const { status, coverage } = await onGold(attempt);
      const [{ path, byGroup, unreached }] = coverage.files;
      assert.deepEqual([status, coverage.tool, path, unreached], [0, 'JaCoCo', source, [3, 8]]);
      assert.deepEqual(byGroup, { failToPass: [5, 6], passToPass: [5, 7, 9] });
    });

    it("gives the compiler's error where there is no report for that reason", async () => {
      writeTree(attempt.folder, { 'cart/src/main/java/shop/Other.java': 'package shop;\nclass Other {}\n' });
      const { status, tests, coverage } = await attempt.json('test', 'negative', '--coverage');
      assert.deepEqual([status, tests[0].status, coverage], [1, 'error', undefined]);
    });
  });

  describe('in JavaScript', () => {
    const sign = 'exports.sign = (n) => {\n  if (n < 0) {\n    return -1;\n  }\n  return 1;\n};\n';
    const test = `const { sign } = require('../src/sign');\nit('is negative', () => void sign(-1));\nit('is positive', () => void sign(1));\n`;
    const task = (command) => async () =>
      projectTask({
        image: await nodeImage(),
        folder: tempFolder({ 'package.json': '{}', 'test/sign.test.js': test }),
        hidden: /sign\.test/,
        command,
        ids: ['is negative'],
        passToPass: ['is positive'],
        gold: { 'src/sign.js': sign, 'src/unused.js': 'exports.one = 1;\n' },
      });
    const [jest, mocha] = [attemptAt(task('npx jest')), attemptAt(task('npx mocha test/sign.test.js'))];

    it("turns on Jest's LCOV report, which has even the files that no test loads", async () => {
      const { status, coverage } = await onGold(jest);
      assert.deepEqual(coverage.files[0].byGroup, { failToPass: [1, 2, 3], passToPass: [1, 2, 5] });
      assert.deepEqual([status, coverage.tool, coverage.files[1].unreached], [0, 'LCOV', [1]]);
    });

    it('says what to do when Mocha writes no report', async () => {
      const { status, error } = await onGold(mocha);
      assert.deepEqual([status, error.code], [2, 'no-coverage-report']);
      assert.match(error.remedy, /c8 --reporter=lcovonly/);
    });
  });
});

describe("a build that fails after one of gold's", function () {
  this.timeout(900_000);
  const attempt = attemptAt(async () =>
    tillTask({
      image: await ensureBaseImage().then(() => BASE_IMAGE),
      setUp: `sh -c 'python -m compileall -q till && mkdir -p /tmp/built && cp -r till /tmp/built'`,
      command: 'PYTHONPATH=/tmp/built pytest tests/test_prices.py',
    }),
  );

  it("passes no test on what gold's left behind", async () => {
    writeTree(attempt.folder, { [TAX]: 'def (' });
    assert.equal((await onGold(attempt, NET)).status, 0);
    const { tests, warnings } = await attempt.json('test', NET);
    assert.deepEqual([tests[0].status, warnings[0].code], ['error', 'build-step-failed']);
  });
});
