import assert from 'node:assert/strict';
import { diagnose } from '../../src/reports/diagnose';
import { diagnosed, listed, places, projectFiles, recorded, treeOf } from './project';

const CART_TEST = 'src/test/java/shop/CartTest.java';

describe('diagnosing JUnit', () => {
  for (const output of ['surefire', 'gradle']) {
    describe(`from the reports of ${output}`, () => {
      const test = (id, status?) => diagnosed('java', output, id, status);

      it('gives an assertion its message, line and test, without the frames of the runner', async () => {
        const { message, location, stack, durationMs } = await test('shop.CartTest#total');
        assert.equal(message, 'two items ==> expected: <3> but was: <4>');
        assert.deepEqual(location, { path: CART_TEST, line: 17 });
        assert.deepEqual(stack, [{ path: CART_TEST, line: 18, name: 'CartTest.total' }]);
        assert.ok(durationMs > 0);
      });

      const values = {
        'shop.CartTest#total': ['3', '4'],
        'shop.CartTest#fluent': ['"plums"', '"pears"'],
        'shop.CartTest#cases': ['0', '1'],
        'shop.CartTest$WhenEmpty#total': ['0', '1'],
        'shop.ReceiptTest#number': ['3', '4'],
        'shop.ReceiptTest#text': ['two plums here', 'two pears here'],
      };
      for (const [id, pair] of Object.entries(values)) {
        it(`finds the values of ${id}`, async () => {
          const { expected, actual } = await test(id);
          assert.deepEqual([expected, actual], pair);
        });
      }

      it('resolves frames to their source roots, and names the cause', async () => {
        const chained = await test('shop.CartTest#chained');
        assert.deepEqual(places(chained), ['src/main/java/shop/Cart.java:12', `${CART_TEST}:28`]);
        assert.match(
          chained.message,
          /^java.lang.IllegalStateException: not a cart\n\nCaused by: .*NumberFormat/,
        );
      });

      it('places a nested test on its line, and an inherited one on its class', async () => {
        assert.equal((await test('shop.CartTest$WhenEmpty#total')).location.line, 44);
        assert.deepEqual((await test('shop.CartTest#inherited')).location, { path: CART_TEST, line: 12 });
      });

      it('lists the failing methods of an id that is a class alone', async () => {
        const { message, location } = await test('shop.ReceiptTest');
        assert.match(message, /Failing cases:\n {2}number: .*\n {2}text: /);
        assert.equal(location.line, 7);
      });

      it('explains the tests of a class whose set-up failed', async () => {
        assert.match(
          (await test('shop.StoreTest#opens', 'error')).message,
          /^java.lang.IllegalStateException: no store/,
        );
      });
    });
  }

  for (const output of ['maven-compile.txt', 'gradle-compile.txt']) {
    it(`explains tests that never ran by each error in ${output}, once`, async () => {
      const test = await diagnosed('java', output, 'shop.CartTest#passes', 'error');
      assert.match(test.message, /^error: cannot find symbol\n.*symbol: {3}method total\(int,int\)/s);
      assert.equal(test.message.match(/cannot find symbol/g).length, 4);
      assert.deepEqual(places(test), ['src/test/java/shop/CommonChecks.java:10']);
    });
  }

  it('takes the class in the module of the test when two modules have one', async () => {
    const files = Object.entries(projectFiles('java')).map(([path, text]) => [`checkout/${path}`, text]);
    const tree = treeOf({ 'old/src/main/java/shop/Cart.java': '', ...Object.fromEntries(files) });
    const { tests } = await diagnose([listed('shop.CartTest#chained')], recorded('java', 'surefire'), tree);
    assert.equal(tests[0].stack[0].path, 'checkout/src/main/java/shop/Cart.java');
  });
});
