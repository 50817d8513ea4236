import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commandLine } from '../support/command';
import { replaced } from '../tasks/swebench';
import { projectTask } from './project-task';
import { goShop, javaShop, jestShop, mochaShop, rustShop } from './projects';

/** An attempt at a project, for the tests of one `describe`. */
function attemptAt(shop, tests) {
  const { run, json } = commandLine();
  let opened;
  before(async () => {
    opened = await json(['open', await projectTask(await shop(tests)), '--no-editor']);
    assert.ok(opened.attempt, JSON.stringify(opened));
  });
  after(() => opened?.attempt && run(['delete', opened.attempt]));
  return {
    async test(...words) {
      const { status, stdout, stderr: output } = await run(['--json', 'test', opened.attempt, ...words]);
      const { tests, runner } = JSON.parse(stdout);
      assert.ok(tests, stdout);
      const statuses = Object.fromEntries(tests.map((test) => [test.id, test.status]));
      const expect = (wanted) => assert.deepEqual(statuses, wanted, `${stdout}\n${output}`);
      return { status, runner, output, tests, expect };
    },
    edit(path, from, to) {
      const file = join(opened.folder, path);
      writeFileSync(file, replaced(readFileSync(file, 'utf8'), from, to));
    },
  };
}

/** What the editor shows inline. */
function inline({ location, stack, expected, actual }) {
  return `${location?.path}:${location?.line} fails at ${stack?.[0].line}: ${actual}, not ${expected}`;
}

const JAVA_TESTS = 'cart/src/test/java/shop/CartTest.java';
const PRICES = 'prices/src/main/java/shop/Prices.java';

describe('benchside test', function () {
  this.timeout(900_000);

  describe('in a Maven project of two modules, which names no command', () => {
    const [total, nothing, sizes, waits] = ['total', 'totalOfNothing', 'sizes', 'waits'].map(
      (name) => `shop.CartTest#${name}`,
    );
    const nested = 'shop.CartTest$WhenEmpty#isFree';
    const attempt = attemptAt(javaShop, { ids: [total, nothing, sizes, waits, nested] });

    it('runs one test, and places its failure', async () => {
      const { status, runner, tests, output, expect } = await attempt.test(total);
      expect({ [total]: 'failed' });
      assert.deepEqual(
        [status, runner, inline(tests[0])],
        [1, 'Maven', `${JAVA_TESTS}:13 fails at 14: 4, not 3`],
      );
      assert.match(output, /Tests run: 1, Failures: 1/);
    });

    it('runs a file, on a fix in the other module', async () => {
      attempt.edit(PRICES, ' + 1', '');
      const { expect } = await attempt.test(JAVA_TESTS);
      expect({
        [total]: 'passed',
        [nothing]: 'passed',
        [sizes]: 'failed',
        [waits]: 'skipped',
        [nested]: 'passed',
      });
    });

    it("gives a compile error, and not the last run's report", async () => {
      attempt.edit(PRICES, 'a + b', 'a + c');
      const { tests, expect } = await attempt.test(total);
      expect({ [total]: 'error' });
      assert.deepEqual(tests[0].stack, [{ path: PRICES, line: 5 }]);
    });
  });

  describe('in a Maven project that lists classes', () => {
    const command = 'mvn -o -q clean test -pl cart -am -Dsurefire.version=2.22.2 -Dtest=CartTest';
    const attempt = attemptAt(javaShop, { command, ids: ['CartTest'] });

    it("keeps the task's flags, and reads Surefire 2", async () => {
      const { tests, output, expect } = await attempt.test();
      expect({ CartTest: 'failed' });
      assert.match(output, /surefire:2\.22\.2:test/);
      assert.match(tests[0].message, /two items/);
    });
  });

  describe('in a Gradle build of two projects', () => {
    const [total, sizes, nothing] = [
      'shop.CartTest > total',
      'shop.CartTest#sizes',
      'CartTest > totalOfNothing',
    ];
    const command = 'gradle --offline -DskipChecks test --tests shop.CartTest';
    const attempt = attemptAt(javaShop, { command, ids: [total, sizes, nothing] });

    it('runs one test, and places its failure', async () => {
      const { runner, tests, output, expect } = await attempt.test(total);
      expect({ [total]: 'failed' });
      assert.deepEqual([runner, inline(tests[0])], ['Gradle', `${JAVA_TESTS}:13 fails at 14: 4, not 3`]);
      assert.match(output, /1 test completed/);
    });

    it('follows a fix, and runs again though nothing has changed', async () => {
      attempt.edit(PRICES, ' + 1', '');
      for (let count = 0; count < 2; count++)
        (await attempt.test()).expect({ [total]: 'passed', [sizes]: 'failed', [nothing]: 'passed' });
    });
  });

  describe('in a cargo workspace, which names no command', () => {
    const attempt = attemptAt(rustShop, { ids: ['checkout::total', 'checkout::passes', 'refund::total'] });

    it('runs one test, and places its failure', async () => {
      const { runner, tests, output, expect } = await attempt.test('checkout::total');
      expect({ 'checkout::total': 'failed' });
      assert.deepEqual(
        [runner, inline(tests[0])],
        ['cargo test', 'crates/shop/tests/checkout.rs:7 fails at 9: 4, not 3'],
      );
      assert.deepEqual(output.match(/^running \d+ tests?/gm), ['running 1 test']);
    });

    it('runs the tests of two binaries, and then only those that failed', async () => {
      const failed = { 'checkout::total': 'failed', 'refund::total': 'failed' };
      (await attempt.test()).expect({ ...failed, 'checkout::passes': 'passed' });
      (await attempt.test('--failed')).expect(failed);
    });

    it('runs the unit tests of a source file', async () => {
      (await attempt.test('crates/shop/src/cart.rs')).expect({ 'shop::cart::tests::empty': 'failed' });
    });
  });

  describe('in a cargo workspace whose ids name no binary', () => {
    const command =
      '(RUSTFLAGS=-Awarnings cargo test --offline --package shop --lib -- cart --nocapture) | cat';
    const attempt = attemptAt(rustShop, { command, ids: ['cart::tests::empty'] });

    it("keeps the task's target", async () => {
      const { tests, output, expect } = await attempt.test();
      expect({ 'cart::tests::empty': 'failed' });
      assert.equal(inline(tests[0]), 'crates/shop/src/cart.rs:12 fails at 13: 1, not 0');
      assert.doesNotMatch(output, /Running tests/);
    });
  });

  describe('in a Go module', () => {
    const [one, pair] = ['TestSizes/one_(1+0)', 'TestSizes/a_pair/of_pears'];
    const ids = ['TestTotal', 'TestTotalOfNothing', one, pair, 'TestOpens'];
    const attempt = attemptAt(goShop, { command: '(go test -v ./... -run "^Test") | cat', ids });

    it('runs one test, and places its failure', async () => {
      const { runner, tests, output, expect } = await attempt.test('TestTotal');
      expect({ TestTotal: 'failed' });
      assert.deepEqual([runner, inline(tests[0])], ['go test', 'cart/cart_test.go:10 fails at 14: 4, not 3']);
      assert.doesNotMatch(output, /TestTotalOfNothing|shop\/till/);
    });

    it('runs one subtest, and then the tests of two packages', async () => {
      const { output, expect } = await attempt.test(one);
      expect({ [one]: 'passed' });
      assert.doesNotMatch(output, /a_pair/);
      (await attempt.test()).expect({
        TestTotal: 'failed',
        TestTotalOfNothing: 'skipped',
        [one]: 'passed',
        [pair]: 'failed',
        TestOpens: 'passed',
      });
    });

    it('gives a compile error', async () => {
      attempt.edit('cart/cart.go', 'a + b', 'a + c');
      const { tests, expect } = await attempt.test('TestTotal');
      expect({ TestTotal: 'error' });
      assert.deepEqual(tests[0].stack, [{ path: 'cart/cart.go', line: 4 }]);
    });
  });

  describe('in a Jest project, which runs it from a script', () => {
    const [adds, empty] = ['adds (1 + 2) [items]', 'Cart > when empty > has no items'];
    const ids = [adds, empty, 'costs 0', 'jest/till.test.js'];
    const attempt = attemptAt(jestShop, { command: 'npm test -- --verbose jest', ids });

    it('runs one test, and places its failure', async () => {
      const { runner, tests, output, expect } = await attempt.test(adds);
      expect({ [adds]: 'failed' });
      assert.deepEqual([runner, inline(tests[0])], ['Jest', 'jest/cart.test.js:6 fails at 8: 4, not 3']);
      assert.match(output, /Tests: +1 failed, 6 skipped/);
    });

    it('runs them all, a file that cannot load among them', async () => {
      attempt.edit('src/cart.js', ' + 1', '');
      (await attempt.test()).expect({
        [adds]: 'passed',
        [empty]: 'failed',
        'costs 0': 'passed',
        'jest/till.test.js': 'error',
      });
    });
  });

  describe('in a Mocha project', () => {
    const adds = 'Cart total() adds (1 + 2) [items]';
    const ids = [adds, 'Cart passes', 'Cart total() waits', 'Till opens'];
    const attempt = attemptAt(mochaShop, {
      command: "timeout 60s npx mocha -R tap mocha -g 'Cart|Till'",
      ids,
    });

    it('runs one test, and places its failure', async () => {
      const { runner, tests, output, expect } = await attempt.test(adds);
      expect({ [adds]: 'failed' });
      assert.deepEqual([runner, inline(tests[0])], ['Mocha', 'mocha/cart.spec.js:8 fails at 10: 4, not 3']);
      assert.match(output, /^# tests 1$/m);
    });

    it('runs them all, one behind a failed hook among them', async () => {
      (await attempt.test()).expect({
        [adds]: 'failed',
        'Cart passes': 'passed',
        'Cart total() waits': 'skipped',
        'Till opens': 'error',
      });
    });
  });
});
