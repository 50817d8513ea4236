import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../rig/images';
import { pipDownload } from '../rig/python';
import { micromamba } from '../rig/tools';
import { debuggable, debugSession } from '../support/debug-session';
import { tempFolder, writeTree } from '../support/folders';
import { harborTask, ON_BASE } from '../tasks/harbor';
import { HIDDEN_TEST, packagingTask } from '../tasks/packaging';
import { projectTask } from './project-task';
import { partOf, sympyProject } from './python-projects';

const PLUGINS = ['pytest-xdist', 'pytest-cov', 'pytest-timeout'];

async function imageOf(version, packages) {
  const image = `benchside-test/debug-python${version}`;
  await ensureBaseImage();
  await ensureImage(image, async (context) => {
    const place = ['-p', join(context, 'env'), '--relocate-prefix', '/opt/env'];
    await micromamba([
      'create',
      '-y',
      '--always-copy',
      '--no-pyc',
      ...place,
      `python=${version}`,
      ...packages,
    ]);
    await pipDownload(join(context, 'wheels'), [
      'asgiref==3.4.1',
      'sqlparse==0.4.4',
      'mpmath==1.3.0',
      'pytz==2024.1',
      // For Django. A later pytest needs its own.
      ...(version === '3.6' ? ['typing_extensions==4.1.1'] : []),
    ]);
    return `FROM ${BASE_IMAGE}
COPY env /opt/env
COPY wheels /wheels
RUN for wheel in /wheels/*; do python3 -m zipfile -e $wheel /opt/pure; done
ENV PATH=/opt/env/bin:$PATH PYTHONPATH=/testbed:/opt/pure\n`;
  });
  return image;
}

const PYTHONS = {
  '3.5': ['pytest'],
  '3.6': ['pytest', ...PLUGINS],
  '3.7': ['pytest'],
  '3.9': ['pytest', ...PLUGINS],
  '3.13': ['pytest', ...PLUGINS],
};

const attemptOn = (version, project) =>
  debuggable(async () => {
    const dataset = await projectTask({
      image: await imageOf(version, PYTHONS[version]),
      ...(await project()),
    });
    return { row: JSON.parse(readFileSync(dataset, 'utf8')) };
  });

const SUMS = 'def add(a, b):\n    total = a - b\n    return total\n';

/** Each of these tests calls `add` on the line `first`, and fails on the next. */
async function assertDebugs(bench, id, path, first) {
  const unmarked = debugSession(bench, [id]);
  assert.equal((await unmarked.stop()).at, `entry copy:${path}:${first}`);
  assert.equal((await unmarked.stop('stepIn')).at, 'step mirror:sums.py:2');
  assert.deepEqual(await unmarked.locals(), { a: '1', b: '2' });
  assert.equal((await unmarked.stop('continue')).at, `exception copy:${path}:${first + 1}`);
  assert.equal(await unmarked.evaluate('total'), '-1');
  assert.equal(await unmarked.finish(), 'failed');

  const breakpoints = { 'mirror:sums.py': [3], [`copy:${path}`]: [first + 1] };
  const marked = debugSession(bench, [id], { breakpoints, filters: [] });
  assert.equal((await marked.stop()).at, 'breakpoint mirror:sums.py:3');
  assert.equal((await marked.stop('continue')).at, `breakpoint copy:${path}:${first + 1}`);
  assert.equal(await marked.finish(), 'failed');
}

/** Its child passes a breakpoint, at which it must not stop. */
const FORKING = `import multiprocessing, pytest, sums

@pytest.fixture(autouse=True)
def child():
    process = multiprocessing.get_context("fork").Process(target=sums.add, args=(1, 2))
    process.start()
    process.join()
`;

const caseOf = (base) =>
  `import ${base}\nfrom sums import add\n\n\nclass SumTest(${base}.${base === 'unittest' ? '' : 'Simple'}TestCase):
    def test_adds(self):\n        total = add(1, 2)\n        self.assertEqual(total, 3)\n`;

describe('debugging', function () {
  this.timeout(900_000);

  for (const [version, packages] of Object.entries(PYTHONS)) {
    const hasPlugins = packages.length > 1;
    describe(`pytest on Python ${version}${hasPlugins ? ', with workers, coverage and a time limit' : ''}`, () => {
      const id = 'test_sums.py::test_adds';
      const mark = hasPlugins ? '@pytest.mark.timeout(0.001, disable_debugger_detection=True)' : '';
      const bench = attemptOn(version, () => ({
        folder: tempFolder({
          'sums.py': SUMS,
          'conftest.py': FORKING,
          'test_sums.py': `import pytest\nfrom sums import add\n${version === '3.6' ? mark.replace(/,.*\)/, ')') : mark}
def test_adds():\n    total = add(1, 2)\n    assert total == 3\n`,
          'tox.ini': `[pytest]\naddopts = ${hasPlugins ? '-n 2 --dist loadfile --cov=sums --strict-markers' : ''}\n`,
        }),
        hidden: /^test_sums/,
        command: 'timeout 1 pytest -rA test_sums.py',
        ids: [id],
      }));

      it('stops at the start, at breakpoints and at the failure', () =>
        assertDebugs(bench, id, 'test_sums.py', 5));
    });
  }

  describe('unittest', () => {
    const id = 'test_sums.SumTest.test_adds';
    const bench = attemptOn('3.13', () => ({
      folder: tempFolder({ 'sums.py': SUMS, 'test_sums.py': caseOf('unittest') }),
      hidden: /^test_sums/,
      command: 'coverage run -m unittest test_sums',
      ids: [id],
    }));

    it('does so in place of coverage', () => assertDebugs(bench, id, 'test_sums.py', 7));
  });

  describe("Django's runner on Python 3.6", () => {
    const [id, path] = ['test_adds (utils_tests.test_sums.SumTest)', 'tests/utils_tests/test_sums.py'];
    const bench = attemptOn('3.6', async () => {
      const own = ['runtests.py', 'test_sqlite.py', 'urls.py', 'utils_tests/__init__.py'];
      const folder = await partOf(['Django', '3.2.20'], 'django', ...own.map((name) => `tests/${name}`));
      writeFileSync(join(folder, 'sums.py'), SUMS);
      writeFileSync(join(folder, path), caseOf('django.test'));
      const command =
        './tests/runtests.py --verbosity 2 --settings=test_sqlite --parallel 2 utils_tests.test_sums';
      return { folder, hidden: /test_sums/, command, ids: [id] };
    });

    it('does so', () => assertDebugs(bench, id, path, 7));
  });

  describe("SymPy's runner on Python 3.9", () => {
    const path = 'sympy/core/tests/test_sums.py';
    const bench = attemptOn('3.9', async () => {
      const { folder } = await sympyProject();
      writeFileSync(join(folder, 'sums.py'), SUMS);
      writeFileSync(
        join(folder, path),
        'from sums import add\n\n\ndef test_adds():\n    total = add(1, 2)\n    assert total == 3\n',
      );
      return {
        folder,
        hidden: /test_sums\.py/,
        command: `bin/test -C --verbose ${path}`,
        ids: ['test_adds'],
      };
    });

    it('does so, though the runner would start a subprocess', () =>
      assertDebugs(bench, 'test_adds', path, 5));
  });

  describe('a Harbor task whose script installs a library', () => {
    const path = '/tests/test_outputs.py';
    const bench = debuggable(async () => ({
      folder: harborTask({
        'task.toml': `${ON_BASE}workdir = "/srv"\n`,
        'tests/test.sh': `#!/bin/bash\nmkdir -p /opt/late\nprintf '${SUMS.replaceAll('\n', '\\n')}' >/opt/late/sums.py
export PYTHONPATH=/opt/late\npytest ${path}\n`,
        'tests/test_outputs.py': 'from sums import add\n\n\ndef test_adds():\n    assert add(1, 2) == 3\n',
      }),
    }));

    it('shows copies of the files that the work container lacks', async () => {
      const session = debugSession(bench, [bench.suite.tests[0].id], {
        breakpoints: { [`copy:${path}`]: [5] },
        filters: [],
      });
      assert.equal((await session.stop()).at, `breakpoint copy:${path}:5`);
      assert.equal((await session.stop('stepIn')).at, 'step copy:/opt/late/sums.py:2');
      assert.equal(session.texts.get('/opt/late/sums.py'), SUMS);
      assert.equal(await session.finish(), 'failed');
    });
  });

  describe("FeatureBench's Level 2", () => {
    const bench = debuggable(async () => ({ row: await packagingTask(2) }));

    it("stops in the workspace's file, though an installed copy runs", async () => {
      writeTree(bench.attempt.folder, {
        'setup.py': 'from setuptools import setup\n\nsetup(name="agent_code", packages=["agent_code"])\n',
        'agent_code/__init__.py': 'A = 1\n',
      });
      const session = debugSession(bench, [HIDDEN_TEST], {
        breakpoints: { 'mirror:agent_code/__init__.py': [1] },
      });
      const { at, stack } = await session.stop();
      assert.equal(at, 'breakpoint mirror:agent_code/__init__.py:1');
      assert.ok(
        stack.some((frame) => frame.startsWith(`copy:${HIDDEN_TEST}:`)),
        stack.join(),
      );
      await session.request('disconnect');
      await assert.rejects(session.finished, { name: 'AbortError' });
    });
  });
});
