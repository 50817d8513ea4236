import assert from 'node:assert/strict';
import { readCompileErrors } from '../../src/reports/formats/compilers';
import { failedBuild } from '../../src/reports/formats/failed-steps';
import { findSign } from '../../src/reports/formats/signs';

describe('a sign of why a process ended', () => {
  for (const [line, expected] of [
    ['>>>>> Tests Timed Out', /^timeout: The run ran out of time/],
    ['FATAL ERROR: Allocation failed - JavaScript heap out of memory', /^memory: JavaScript heap/],
    ["terminate called after throwing an instance of 'std::bad_alloc'", /^memory: std::bad_alloc$/],
    ['# There is insufficient memory for the Java Runtime Environment to continue.', /^memory: There is/],
    ['..Fatal Python error: Bus error', /^crash: Fatal Python error: Bus error$/],
    ["thread 'cart::deep' (41) has overflowed its stack", /^crash: thread 'cart::deep'/],
    ['# A fatal error has been detected by the Java Runtime Environment:', /^crash: A fatal error/],
    ['ERROR: InvocationError for command pytest (exited with code -8)', /^crash: Floating point exception$/],
    ['  cart-1f (signal: 4, SIGILL: illegal instruction)', /^crash: Illegal instruction$/],
    ['[ERROR] The forked VM terminated without properly saying goodbye.', /^crash: The forked VM/],
  ]) {
    it(`is read in ${line}`, () => {
      const { kind, message } = findSign(['Starting', line]);
      assert.match(`${kind}: ${message}`, expected);
    });
  }
});

describe('a failed build or install step', () => {
  for (const [prefix, reason] of [
    ['ERROR: ', 'Could not install packages due to an OSError'],
    ['  × ', 'Failed to build `shop`'],
    ['  ERROR: ', 'Failed building wheel for shop'],
    ['error: ', 'could not compile `shop` (lib)'],
    ['', 'make[1]: *** [Makefile:3: all] Error 2'],
    ['[ERROR] ', 'Failed to execute goal on project shop'],
    ['', "Execution failed for task ':compileJava'."],
    ['E: ', 'Unable to locate package libshop'],
  ]) {
    it(`is read in ${reason}`, () => assert.equal(failedBuild(['Starting', prefix + reason]), reason));
  }

  it('is not a step whose tests failed', () => {
    const lines = [
      '[ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:test',
      "Execution failed for task ':test'.",
    ];
    assert.equal(failedBuild(lines), undefined);
  });

  it('is told by the error that pip quotes from it', () => {
    const lines = ['  × egg_info did not run successfully.', '      KeyError: 1', '      [end of output]'];
    assert.equal(failedBuild(lines), 'KeyError: 1');
  });

  for (const path of ['shop/fast.pyx', 'shop/cart.go']) {
    it(`has the line of an error in ${path}`, () => {
      const [{ failure }] = readCompileErrors([`${path}:7:2: undefined: tax`]).breakages;
      assert.deepEqual(failure.frames, [{ path, line: 7 }]);
    });
  }
});
