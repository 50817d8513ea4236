import assert from 'node:assert/strict';
import { diagnosed, listed, places } from './project';

const CHECKOUT = 'crates/shop/tests/checkout.rs';

describe('diagnosing cargo test', () => {
  for (const output of ['cargo.txt', 'cargo-nocapture.txt']) {
    it(`gives an assertion in ${output} its values, line, test and output`, async () => {
      assert.deepEqual(await diagnosed('rust', output, 'checkout::total'), {
        ...listed('checkout::total'),
        message: 'assertion `left == right` failed: two items\n  left: 4\n right: 3\n\nOutput:\nadding up',
        actual: '4',
        expected: '3',
        location: { path: CHECKOUT, line: 7 },
        stack: [{ path: CHECKOUT, line: 9 }],
      });
    });

    it(`explains tests in ${output} that failed without a panic`, async () => {
      assert.equal((await diagnosed('rust', output, 'checkout::returns_error')).message, 'Error: "no till"');
      assert.match((await diagnosed('rust', output, 'checkout::stays_calm')).message, /did not panic/);
    });
  }

  it('tells apart tests of one name in two binaries, and shows no diff for an inequality', async () => {
    const test = await diagnosed('rust', 'cargo.txt', 'refund::total');
    assert.deepEqual([places(test), test.expected], [['crates/shop/tests/refund.rs:3'], undefined]);
  });

  for (const output of ['cargo.txt', 'cargo-1.63.txt']) {
    it(`reads the panic of a unit test in ${output}`, async () => {
      const test = await diagnosed('rust', output, 'shop::cart::tests::empty');
      assert.deepEqual([test.actual, test.expected], ['1', '0']);
      assert.deepEqual(test.location, { path: 'crates/shop/src/cart.rs', line: 12 });
      assert.deepEqual(places(test), ['crates/shop/src/cart.rs:13']);
    });
  }

  it('finds a test whose id names no binary', async () => {
    const { location } = await diagnosed('rust', 'cargo.txt', 'cart::tests::empty');
    assert.deepEqual(location, { path: 'crates/shop/src/cart.rs', line: 12 });
  });

  it('follows a backtrace from the panic to the test', async () => {
    const { stack, location } = await diagnosed('rust', 'cargo-backtrace.txt', 'checkout::loading::broken');
    assert.deepEqual(location, { path: CHECKOUT, line: 27 });
    assert.deepEqual(stack, [
      { path: 'crates/shop/src/cart.rs', line: 6, name: 'shop::cart::load' },
      { path: CHECKOUT, line: 28, name: 'checkout::loading::broken' },
    ]);
  });

  it('explains tests that never ran by the compile error', async () => {
    const test = await diagnosed('rust', 'cargo-compile.txt', 'checkout::passes', 'error');
    assert.match(test.message, /^error\[E0425\]: cannot find function `total`/);
    assert.deepEqual(places(test), [`${CHECKOUT}:9`]);
  });
});
