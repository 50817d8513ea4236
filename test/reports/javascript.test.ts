import assert from 'node:assert/strict';
import { javascriptFailure } from '../../src/reports/failures/javascript';
import { readOutcomes } from '../../src/reports/outcomes';
import { titleFinder } from '../../src/reports/titles';
import { diagnosed, places, recorded } from './project';

const outcomes = (output) =>
  readOutcomes(recorded('javascript', output)).map(({ id, status }) => `${id} ${status}`);

describe('diagnosing Jest', () => {
  const FILE = 'jest/cart.test.js';
  const jest = (id, status?) => diagnosed('javascript', 'jest.txt', id, status);

  it('lists tests under their file and suites, and a file that could not load', () => {
    assert.deepEqual(outcomes('jest.txt').sort(), [
      `${FILE}::Cart::adds (1 + 2) [items] failed`,
      `${FILE}::Cart::costs 0 passed`,
      `${FILE}::Cart::costs 1 failed`,
      `${FILE}::Cart::loads failed`,
      `${FILE}::Cart::when empty::has no items failed`,
      `${FILE}::Cart::when empty::waits skipped`,
      `${FILE}::passes passed`,
      'jest/till.test.js error',
    ]);
  });

  for (const prefix of ['', 'Cart ', 'Cart > ', 'Cart - ', `${FILE}::Cart::`]) {
    it(`finds a test listed as "${prefix}TITLE"`, async () => {
      const test = await jest(`${prefix}adds (1 + 2) [items]`);
      assert.equal(
        test.message,
        'expect(received).toBe(expected) // Object.is equality\n\nExpected: 3\nReceived: 4',
      );
      assert.deepEqual([test.expected, test.actual, places(test)], ['3', '4', [`${FILE}:8`]]);
      assert.deepEqual(test.location, { path: FILE, line: 6 });
    });
  }

  it('rebuilds both values from a diff', async () => {
    const { expected, actual } = await jest('has no items');
    assert.equal(expected, 'Object {\n  "items": Array [],\n  "owner": "Ann",\n}');
    assert.equal(actual, 'Object {\n  "items": Array [\n    "pear",\n  ],\n  "owner": "Ann",\n}');
  });

  it('follows an exception, and places a row of a table', async () => {
    assert.deepEqual(places(await jest('loads')), ['src/cart.js:4', `${FILE}:20`]);
    assert.equal((await jest('costs 1')).location.line, 23);
  });

  it('explains the tests of a file that could not load', async () => {
    const test = await jest('opens', 'missing');
    assert.match(test.message, /^Cannot find module '..\/src\/till'/);
    assert.deepEqual(places(test), ['jest/till.test.js:1']);
  });
});

describe('diagnosing Mocha', () => {
  const FILE = 'mocha/cart.spec.js';
  const mocha = (id, status?) => diagnosed('javascript', 'mocha.txt', id, status);

  it('lists tests by their full titles, and a suite whose hook failed', () => {
    assert.deepEqual(outcomes('mocha.txt'), [
      'Cart passes passed',
      'Cart has no items failed',
      'Cart loads failed',
      'Cart total() adds (1 + 2) [items] failed',
      'Cart total() waits skipped',
      'Till error',
    ]);
  });

  it('gives an assertion once, with its values and its test', async () => {
    const test = await mocha('Cart total() adds (1 + 2) [items]');
    assert.equal(test.message, 'Expected values to be strictly equal:\n\n4 !== 3');
    assert.deepEqual([test.expected, test.actual, places(test)], ['3', '4', [`${FILE}:10`]]);
    assert.deepEqual(test.location, { path: FILE, line: 8 });
    assert.equal((await mocha('Cart has no items')).expected, "{\n  items: [],\n  owner: 'Ann'\n}");
  });

  it('explains tests that a hook or an import kept from running', async () => {
    assert.match((await mocha('Till opens', 'missing')).message, /^Error: no cart in the till/);
    const test = await diagnosed('javascript', 'mocha-load.txt', 'Cart passes', 'missing');
    assert.match(test.message, /^ReferenceError: missing is not defined/);
    assert.deepEqual(places(test), ['src/cart.js:6', `${FILE}:2`]);
  });

  it("takes Chai's values unless it has shortened them", () => {
    const compared = (text) => javascriptFailure([text]).comparison;
    assert.deepEqual(compared('expected 4 to equal 3'), { actual: '4', expected: '3' });
    assert.equal(compared('expected { Object (a, b) } to deeply equal { a: 1 }'), undefined);
  });
});

describe('finding a JavaScript test by its titles', () => {
  it('tells namesakes apart, and reads titles that are computed', async () => {
    const source = [
      "describe('a', () => { it('works', f) });",
      "describe.each([[1]])('b %i', () => { test.only('works', f) });",
      "describe(Cart.name, () => { it('isn\\'t empty', f) });",
      'it(`reads ${name} files`, f);',
      'it(title, f);',
    ].join('\n');
    const find = await titleFinder('a.test.ts', source, []);
    const titles = ['a works', 'b 1 > works', "Cart isn't empty", 'reads zip files', 'absent'];
    assert.deepEqual(
      titles.map((title) => find([title])),
      [1, 2, 3, 4, undefined],
    );
  });
});
