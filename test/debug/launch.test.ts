import assert from 'node:assert/strict';
import { DEBUGPY } from '../../src/debug/debugpy';
import { launchOf, requireFramework } from '../../src/debug/launch';
import { firstFailing } from '../../src/debug/run';
import { quietJob } from '../../src/model/job';
import { cargo } from '../../src/runners/cargo';
import { commandsOf } from '../../src/runners/command';
import { provideTool } from '../../src/tools/provide';

describe("a runner's command, when debugged", () => {
  const cases = [
    ['pytest', 'pytest -rA a.py', ' | pytest |  | pytest | -rA a.py'],
    [
      'pytest',
      '/env/bin/python3.9 -W error -m pytest a.py',
      ' | /env/bin/python3.9 | -W error | -m pytest | a.py',
    ],
    ['pytest', 'tox --current-env -epy39 -v -- a.py', ' | python |  | -m pytest | a.py'],
    ['pytest', 'timeout -k 5 10m xvfb-run -a pytest a.py', 'xvfb-run -a | pytest |  | pytest | a.py'],
    ['pytest', 'python -m coverage run --branch -m pytest a.py', ' | python |  | -m pytest | a.py'],
    [
      'pytest',
      'uv run --python python3.12 pytest a.py',
      'uv run --python python3.12 | pytest |  | pytest | a.py',
    ],
    [
      'pytest',
      'uvx -w pytest==8.4.1 pytest a.py',
      'uvx -w pytest==8.4.1 --from pytest | pytest |  | pytest | a.py',
    ],
    ['unittest', './python -m unittest test.a -v', ' | ./python |  | -m unittest | test.a -v'],
    [
      'django',
      './tests/runtests.py --parallel 4 -v 2 a',
      ' | ./tests/runtests.py |  | ./tests/runtests.py | -v 2 a',
    ],
    [
      'django',
      'python tests/runtests.py --parallel --noinput a',
      ' | python |  | tests/runtests.py | --noinput a',
    ],
    ['sympy', 'bin/test -C --timeout=60 a.py', ' | bin/test |  | bin/test | -C a.py'],
  ];
  for (const [framework, line, parts] of cases) {
    it(`takes apart ${line}`, () => {
      const { wrapper, program, flags, target, args } = launchOf(framework, commandsOf(line)[0]);
      assert.equal(
        [wrapper, [program], flags, target, args].map((part) => part.join(' ')).join(' | '),
        parts,
      );
    });
  }

  it('is refused for another language', () => {
    assert.throws(() => requireFramework({ runner: cargo }), {
      code: 'no-debugger',
      message: /only Python.*cargo/,
    });
  });
});

describe('debugpy', () => {
  const on = (major, minor) => ({ machine: 'aarch64', python: { major, minor } });

  it("is chosen by the interpreter's version", () => {
    const versions = [5, 6, 7, 8, 9, 10, 14].map(
      (minor) => DEBUGPY.wheelFor(on(3, minor)).file.split('-')[1],
    );
    assert.deepEqual(versions, ['1.5.1', '1.5.1', '1.7.0', '1.8.20', '1.8.20', '1.8.23', '1.8.23']);
  });

  it('says which interpreter it cannot run on', async () => {
    await assert.rejects(provideTool(DEBUGPY, { platform: on(2, 7) }, '', quietJob()), {
      message: 'debugpy needs Python 3.5 or later, and this task has Python 2.7 on aarch64.',
    });
  });
});

describe('the first failing F2P test', () => {
  const tests = [
    { id: 'a.py::test_old', group: 'passToPass' },
    ...['a.py::test_one', 'a.py::test_two', 'b.py::test_three'].map((id) => ({ id, group: 'failToPass' })),
  ];

  it("is in the task's order, and never a P2P test", () => {
    assert.equal(firstFailing(tests, undefined), 'a.py::test_one');
    assert.equal(firstFailing(tests, ['b.py::test_three', 'a.py::test_two']), 'a.py::test_two');
    assert.equal(firstFailing(tests, ['a.py::test_old']), undefined);
  });

  it('is the case that failed, or in the file that did', () => {
    assert.equal(firstFailing(tests, ['a.py::test_two[2]', 'a.py::test_two[3]']), 'a.py::test_two[2]');
    assert.equal(firstFailing(tests, ['b.py']), 'b.py::test_three');
    assert.equal(firstFailing([{ id: 'c.py', group: 'failToPass' }], ['c.py::test_a']), 'c.py::test_a');
  });
});
