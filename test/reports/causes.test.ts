import assert from 'node:assert/strict';
import { causesOf, evalLog, listed, projectFiles, recorded, told } from './project';

const ID = 'tests/test_cart.py::test_total';
const MISSING = [listed(ID, 'missing')];
const START = '=== test session starts ===\ncollected 3 items\n\n';
const traceback = (error, name = '<module>') =>
  `Traceback (most recent call last):\n  File "/usr/bin/run", line 1, in <module>\n  File "/workspace/shop/cart.py", line 7, in ${name}\n  File "/workspace/.venv/lib/python3.9/site-packages/lib.py", line 2, in f\n${error}\n`;
const failing = (error) =>
  `${START}=== FAILURES ===\n___ test_total ___\ntests/test_cart.py:5: in test_total\nE   ${error}\n=== short test summary info ===\nFAILED ${ID}\n=== 1 failed in 0.1s ===\n`;
const says = async (...run) => told(await causesOf(...run));

describe('the cause of tests that never ran', () => {
  it('is the import error, at the innermost line of the repository', async () => {
    assert.deepEqual(
      await causesOf(
        evalLog('run', traceback("ImportError: cannot import name 'x' from 'y' (/workspace/y.py)")),
        MISSING,
      ),
      [
        {
          code: 'import-error',
          message: "No tests ran: ImportError: cannot import name 'x' from 'y' (shop/cart.py:7).",
          location: { path: 'shop/cart.py', line: 7 },
        },
      ],
    );
  });

  for (const [language, output, id, expected] of [
    ['python', 'pytest-conftest.txt', ID, /^import-error: No tests ran: \w+Error: .*\(\S+\.py:\d+\)\.$/],
    [
      'python',
      'pytest-syntax-error.txt',
      ID,
      /^import-error: No tests ran: SyntaxError: .*\(shop\/receipt\.py:1\)\.$/,
    ],
    [
      'python',
      'junit.xml',
      'tests/test_import.py::test_it',
      /^import-error: Some tests could not run: ImportError/,
    ],
    [
      'java',
      'maven-compile.txt',
      'shop.CartTest#total',
      /^build-error: The build failed: cannot find symbol: \w+ .*\(src\S+\.java:\d+\)\.$/,
    ],
    [
      'rust',
      'cargo-compile.txt',
      'checkout::total',
      /^build-error: The build failed: .*\(crates\S+\.rs:\d+\)\.$/,
    ],
  ]) {
    it(`is found in ${output}`, async () => {
      const causes = await says(recorded(language, output), [listed(id, 'missing')], {
        files: projectFiles(language),
      });
      assert.match(causes.join('\n'), expected);
    });
  }

  for (const [what, output, expected] of [
    [
      'an exception in the runner, with the lines that it announces',
      traceback('SystemCheckError: Some issues:\n\nERRORS:\nshop.Cart: (E001) No key.\nmore', 'check'),
      'crash: No tests ran: SystemCheckError: Some issues: ERRORS: shop.Cart: (E001) No key (shop/cart.py:7).',
    ],
    [
      "pytest's internal error",
      `${START}${traceback('KeyError: 1', 'hook').replace(/^(?=.)/gm, 'INTERNALERROR> ')}=== no tests ran in 0.1s ===\n`,
      'crash: No tests ran: KeyError: 1 (shop/cart.py:7).',
    ],
    ['a MemoryError', traceback('MemoryError'), 'out-of-memory: No tests ran: MemoryError (shop/cart.py:7).'],
    [
      'a command that could not start',
      'eval.sh: line 9: pytest: command not found\n',
      'crash: No tests ran: eval.sh: line 9: pytest: command not found.',
    ],
  ]) {
    it(`can be ${what}`, async () =>
      assert.deepEqual(await says(evalLog('run', output), MISSING), [expected]));
  }

  const OFFLINE = 'ERROR: No matching distribution found for setuptools>=40';
  const COMPILING = `  error: subprocess-exited-with-error
  × Building editable for shop did not run successfully.
      shop/fast.c:12:5: error: 'n' undeclared
      error: command '/usr/bin/gcc' failed with exit code 1
      [end of output]`;

  it('is a failed install only where that explains it', async () => {
    const after = async (output, tests = MISSING) =>
      (await says(evalLog('run', output, OFFLINE), tests)).map((cause) => cause.slice(0, 75));
    assert.deepEqual(await after(traceback("ModuleNotFoundError: No module named 'shop'")), [
      'build-error: The build or install step failed: No matching distribution fou',
      "import-error: No tests ran: ModuleNotFoundError: No module named 'shop' (sh",
    ]);
    assert.deepEqual(await after(traceback('NameError: x')), [
      'import-error: No tests ran: NameError: x (shop/cart.py:7).',
    ]);
    assert.deepEqual(await after('Aborted\n'), ['crash: The test run crashed: Aborted.']);
    assert.deepEqual(await after(failing('assert 1 == 2'), [listed(ID)]), []);
  });

  it("is a compiler's error in the install step, even if stale tests then ran", async () => {
    assert.deepEqual(await says(evalLog('run', failing('assert 0'), COMPILING), [listed(ID)]), [
      "build-error: The build failed, and the tests ran without it: 'n' undeclared (shop/fast.c:12).",
    ]);
    const probe = 'probe.c:1:1: error: unknown type\nSuccessfully installed shop';
    assert.deepEqual(await says(evalLog('run', failing('assert 0'), probe), [listed(ID)]), []);
  });

  it("is a failed build's last complaint, where no compiler is recognised", async () => {
    const logs = [{ name: 'build.log', text: 'checking for cc\nconfigure: error: no compiler\n' }];
    assert.deepEqual(await says(logs, MISSING, { verdict: { outcome: 'build-failed' } }), [
      'build-error: The build failed: configure: error: no compiler.',
    ]);
  });
});

describe('the cause of a run that died', () => {
  const KILLED = 'was killed in tests/test_cart.py, most likely for lack of memory';
  for (const [ending, code, event] of [
    ['Killed\n', 'out-of-memory', KILLED],
    ['\npy39: exit -9 (1.2 seconds) /workspace> pytest\n', 'out-of-memory', KILLED],
    ['\n>>>>> Test Exit Code: 139\n', 'crash', 'crashed in tests/test_cart.py: Segmentation fault'],
    ['\nTimeout error: 1800 seconds exceeded.', 'timeout', 'reached its time limit in tests/test_cart.py'],
    ['', 'crash', 'broke off in tests/test_cart.py, and printed no reason'],
  ]) {
    it(`is ${code} after ${JSON.stringify(ending)}`, async () => {
      assert.deepEqual(await says(`${START}tests/test_cart.py ..${ending}`, MISSING), [
        `${code}: The test run ${event}.`,
      ]);
    });
  }

  for (const [text, expected] of [
    [
      'running 2 tests\ntest a ... ok\ntest cart::big ... memory allocation of 99 bytes failed\n(signal: 6, SIGABRT: abort)',
      'out-of-memory: The test run ran out of memory in cart::big: memory allocation of 99 bytes failed.',
    ],
    [
      'Exception in thread "main" java.lang.OutOfMemoryError: Java heap space',
      'out-of-memory: The test run ran out of memory: java.lang.OutOfMemoryError: Java heap space.',
    ],
    [
      `test_a (t.T) ... ${traceback('OSError: only logged', 'f')}ok\ntest_b (t.T) ... `,
      'crash: The test run broke off in t.T.test_b, and printed no reason.',
    ],
    [
      `test_a (t.T) ... ok\ntest_b (t.T) ... ${traceback('KeyboardInterrupt', 'f')}`,
      'crash: The test run crashed in t.T.test_b: KeyboardInterrupt (shop/cart.py:7).',
    ],
  ]) {
    it(expected, async () => assert.deepEqual(await says(text, MISSING), [expected]));
  }

  it('names the test that pytest-timeout stopped', async () => {
    const [cause] = await causesOf(recorded('python', 'pytest-thread.txt'), MISSING);
    assert.match(
      cause.message,
      /^The test run reached its time limit in \S*test_\w+ \(tests\/test_cart\.py:\d+\)\.$/,
    );
  });

  it("is certain of memory on the kernel's word", async () => {
    assert.deepEqual(await says(`${START}${ID} Killed\n`, MISSING, { outOfMemory: true }), [
      `out-of-memory: The container ran out of memory in ${ID}, and a process was killed.`,
    ]);
  });

  it('is a crash at exit, when every test had passed', async () => {
    const log = `${START}${ID} PASSED\n=== 1 passed in 0.1s ===\nrun.sh: line 3:  41 Aborted  (core dumped) pytest\n`;
    assert.deepEqual(await says(log, [listed(ID, 'passed')]), [
      'crash: The test run crashed after its last test: Aborted.',
    ]);
  });
});

describe('the cause of tests that ran', () => {
  for (const [error, code, event] of [
    ['MemoryError', 'out-of-memory', 'ran out of memory'],
    ['Failed: Timeout >5.0s', 'timeout', 'ran out of time'],
    ['Failed: Timeout (>5.0s) from pytest-timeout', 'timeout', 'ran out of time'],
    ['org.junit.TestTimedOutException: too slow', 'timeout', 'ran out of time'],
    [
      'java.util.concurrent.TimeoutException: total() timed out after 5 seconds',
      'timeout',
      'ran out of time',
    ],
    ['TimeOutError: Timed out after 5 seconds', 'timeout', 'ran out of time'],
    [':-1: running the test CRASHED with signal 11', 'crash', 'crashed'],
    ['ImportError: libtax.so: cannot open shared object file', 'import-error', 'failed on an import'],
    ['ImportError: tax.so: undefined symbol: rate', 'import-error', 'failed on an import'],
    ["worker 'gw0' crashed while running 'it'", 'crash', 'crashed'],
    ["ModuleNotFoundError: No module named 'tax'", 'import-error', 'failed on an import'],
  ]) {
    it(`is ${code} for ${error}`, async () => {
      assert.deepEqual(await says(failing(error), [listed(ID)]), [
        `${code}: ${ID} ${event}: ${error} (tests/test_cart.py:5).`,
      ]);
    });
  }

  for (const [runner, log] of [
    ['pytest', `${START}tests/test_cart.py ..\n=== 2 passed, 1 warning in 0.1s ===\n`],
    ['unittest', `..s\n${'-'.repeat(70)}\nRan 3 tests in 0.1s\n\nOK (skipped=1)\n`],
  ]) {
    it(`is that ${runner} printed no result for each`, async () => {
      assert.deepEqual(await says(log, MISSING), [
        'no-test-output: Tests ran (2 passed), but no per-test result was printed, so they count as failed.',
      ]);
    });
  }
});

describe('no cause', () => {
  const NOISE = `Fatal Python error: Aborted\nKilled\n${traceback('MemoryError')}`;
  const crashed = `${START}tests/test_cart.py .Killed\n`;
  const warned = (code, message) => ({ verdict: { outcome: code, warnings: [{ code, message }] } });

  for (const [what, ...run] of [
    ['an assertion', failing('assert 1 == 2'), [listed(ID)]],
    ['an ImportError that the code raises itself', failing('ImportError: Install a plugin.'), [listed(ID)]],
    ['what a test prints', failing(`assert 0\n--- Captured stdout call ---\n${NOISE}`), [listed(ID)]],
    ['a broken file that no listed test is in', recorded('python', 'pytest-long.txt'), [listed(ID)]],
    ["a script's own assertion", traceback('AssertionError: wrong total', 'check'), []],
    [
      'a closing line in another style',
      failing('assert 0').replace(/=== 1 failed.*/, 'Results (0.1s):'),
      [listed(ID)],
    ],
    ['a resolved run', crashed, MISSING, { verdict: { resolved: true }, outOfMemory: true }],
    ['a patch that did not apply', NOISE, MISSING, { verdict: { outcome: 'patch-failed' } }],
    [
      'a timeout that the benchmark has told of',
      `${START}tests/test_cart.py .`,
      MISSING,
      warned('timeout', 'tests/test_cart.py was stopped.'),
    ],
    [
      'an error that the benchmark has quoted',
      evalLog('run', 'pytest: not found\n'),
      MISSING,
      warned('no-results', 'It gave no results (pytest: not found).'),
    ],
  ]) {
    it(`is given for ${what}`, async () => assert.deepEqual(await says(...run), []));
  }
});

describe('changed test configuration', () => {
  const change = (path, lines, heading = '') => {
    const count = (sign) => lines.filter((line) => line[0] !== sign).length;
    return `--- a/${path}\n+++ b/${path}\n@@ -9,${count('+')} +9,${count('-')} @@ ${heading}\n${lines.join('\n')}\n`;
  };
  const warnings = (text) => says([], [], { patch: Buffer.from(text), verdict: { resolved: true } });

  it('is told even of a resolved run, in one warning', async () => {
    const paths = ['tests/conftest.py', 'shop/cart.py', '.pytest.ini', 'jest.config.js', 'tests/runtests.py'];
    assert.deepEqual(await warnings(paths.map((path) => change(path, ['+x'])).join('')), [
      'test-configuration-changed: The patch changes files that can configure the test run: tests/conftest.py, .pytest.ini, jest.config.js and 1 more.',
    ]);
  });

  for (const [isTold, ...hunk] of [
    [true, 'setup.cfg', [' [tool:pytest]', '+addopts = -k fast']],
    [true, 'setup.cfg', ['     one', '+    two']],
    [true, 'setup.cfg', [' [flake8]', ' ignore = E1', '+[tool:pytest]', '+xfail_strict = 0']],
    [true, 'setup.cfg', [' [options.entry_points]', '+pytest11 = cheat = shop.cheat']],
    [true, 'pyproject.toml', ['-[tool.pytest.ini_options]', '+[tool.black]']],
    [true, 'tox.ini', [' [testenv]', '-commands = pytest', '+commands = true']],
    [true, 'package.json', ['-    "test": "jest",', '+    "test": "true",']],
    [true, 'pom.xml', ['+<skipTests>true</skipTests>']],
    [true, 'build.gradle.kts', ['+    ignoreFailures = true']],
    [true, 'Cargo.toml', ['+autotests = false']],
    [true, 'src/test/resources/junit-platform.properties', ['+x']],
    [true, 'spec/spec_helper.rb', ['+x']],
    [false, 'Cargo.toml', ['+serde = "1"']],
    [false, 'setup.cfg', [' [options]', '+    pytest', ' [tool:pytest]', ' addopts = -q']],
    [false, 'setup.cfg', ['     numpy', '+    scipy'], 'install_requires ='],
    [false, 'pyproject.toml', [' name = "shop"', '-version = "1"', '+version = "2"']],
    [
      false,
      'pyproject.toml',
      [' [tool.pytest.ini_options]', '+# A remark.', '+', '+[tool.black]', '+line-length = 99'],
    ],
    [false, 'package.json', ['-    "left-pad": "1",', '+    "left-pad": "2",']],
    [false, 'shop/myconftest.py', ['+x']],
  ]) {
    it(`is ${isTold ? '' : 'not '}told of ${hunk.flat().join(' | ')}`, async () => {
      assert.equal((await warnings(change(...hunk))).length, Number(isTold));
    });
  }
});
