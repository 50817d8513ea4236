import assert from 'node:assert/strict';
import { readGo } from '../../src/reports/formats/go';
import { readOutcomes } from '../../src/reports/outcomes';
import { diagnosed, listed, places, recorded } from './project';

const TESTS = 'cart/cart_test.go';

describe('diagnosing go test', () => {
  it('lists tests and subtests, whether or not they ran in parallel', () => {
    assert.deepEqual(
      readOutcomes(recorded('go', 'verbose.txt')).map(({ id, status }) => `${id} ${status}`),
      [
        'TestPasses passed',
        'TestTotal failed',
        'TestTotalOfNothing skipped',
        'TestSizes failed',
        'TestSizes/one_(1+0) passed',
        'TestSizes/a_pair/of_pears failed',
        'TestOpens passed',
        'TestEmpty failed',
      ],
    );
  });

  it('tells the error from what was only logged', async () => {
    const { durationMs, ...test } = await diagnosed('go', 'verbose.txt', 'TestTotal');
    assert.equal(typeof durationMs, 'number');
    assert.deepEqual(test, {
      ...listed('TestTotal'),
      message: 'Total(1, 2) = 4, want 3\n\nOutput:\nadding up\ncart_test.go:12: two items',
      actual: '4',
      expected: '3',
      location: { path: TESTS, line: 10 },
      stack: [{ path: TESTS, line: 14 }],
    });
  });

  for (const output of ['verbose.txt', 'plain.txt']) {
    it(`puts a subtest of ${output} on its row of the table, and tells its parent`, async () => {
      const test = await diagnosed('go', output, 'TestSizes/a_pair/of_pears');
      assert.deepEqual(
        [test.location.line, places(test), test.actual, test.expected],
        [28, [`${TESTS}:34`], '1', '2'],
      );
      const parent = await diagnosed('go', output, 'TestSizes');
      assert.equal(parent.message, `TestSizes/a_pair/of_pears: ${test.message}`);
    });

    it(`follows a panic in ${output} to the test`, async () => {
      const { message, stack, location } = await diagnosed('go', output, 'TestEmpty');
      assert.equal(message, 'panic: runtime error: index out of range [0] with length 0');
      assert.deepEqual(location, { path: 'till/till_test.go', line: 11 });
      assert.deepEqual(stack, [
        { path: 'cart/cart.go', line: 8, name: 'cart.First' },
        { path: 'till/till_test.go', line: 12, name: 'till.TestEmpty' },
      ]);
    });
  }

  it("starts testify's message with its reason", () => {
    const printed = [
      '    a_test.go:3: ',
      '\tError Trace:\t/a_test.go:3',
      '\tError:      \tNot equal: ',
      `\t${' '.repeat(12)}\texpected: 3`,
    ];
    const lines = printed.map((line) => line.replace(/^\t/, '        \t'));
    assert.equal(
      readGo(['--- FAIL: TestIt (0.00s)', ...lines]).cases[0].failure.message,
      'Not equal: \nexpected: 3',
    );
  });

  it('reads the values from each customary wording', () => {
    const compared = (text) =>
      readGo(['--- FAIL: TestIt (0.00s)', ...`    a_test.go:1: ${text}`.split('\n')]).cases[0].failure
        .comparison;
    for (const text of [
      'got 4, want 3',
      'expected 3, got 4',
      'Expected 3 but got 4',
      '\n        \texpected: 3\n        \tactual  : 4',
    ])
      assert.deepEqual(compared(text), { actual: '4', expected: '3' }, text);
    assert.equal(compared('got nothing'), undefined);
  });
});
