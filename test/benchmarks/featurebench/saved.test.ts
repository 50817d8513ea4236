import assert from 'node:assert/strict';
import { featureBench } from '../../../src/benchmarks/featurebench/benchmark';
import { verdictLabel } from '../../../src/model/score';
import { idOf, row } from '../../datasets/rows';

const ID = idOf('new');
const TASK = featureBench.readRow(row('new'));

const output = (closing, ...lines) =>
  ['=== short test summary info ===', ...lines, `=== ${closing} in 0.10s ===`].join('\n');
const PASSING = output('1 passed', 'PASSED tests/test_new.py::a');
const FAILING = output('1 failed', 'FAILED tests/test_new.py::a - assert 0');
const OLD = output('1 passed', 'PASSED tests/test_old.py::b');
const OUTPUTS = { 'test_output.txt': PASSING, 'test_output_p2p_test_old.txt': OLD };

const journal = (...entries) =>
  [`Starting evaluation for instance: ${ID}`, ...entries]
    .map((entry) => `2026-01-02 03:04:05,678 - INFO - ${entry}\n`)
    .join('');
const exits = (f2p, p2p) =>
  journal(
    '>>>>> Applied Patch',
    `F2P test exit code: ${f2p}`,
    `P2P test /testbed/tests/test_old.py exit code: ${p2p}`,
  );
const report = (fields, id = ID) =>
  JSON.stringify({ [id]: { resolved: false, patch_successfully_applied: true, ...fields } });
const UNAPPLIED = report({ patch_successfully_applied: false, patch_exists: true });

const graded = async (files, patch?) =>
  featureBench.gradeSaved(TASK, {
    logs: Object.entries(files).map(([name, text]) => ({ name, text })),
    patch: patch && Buffer.from(patch),
  });
const told = (verdict) => [verdictLabel(verdict), ...verdict.warnings.map(({ code }) => code)].join(', ');

describe('Grading what FeatureBench saved', () => {
  const lists = { FAIL_TO_PASS: { success: ['a'], failure: ['b'] } };
  const CASES = [
    ['exit codes of 0', { ...OUTPUTS, log: exits(0, 0) }, 'Resolved · F2P 1/1 · P2P 1/1'],
    ['a crash after passing tests', { ...OUTPUTS, log: exits(0, 139) }, 'Unresolved · F2P 1/1 · P2P 1/1'],
    [
      'a timeout',
      { ...OUTPUTS, 'test_output.txt': '..', log: exits(124, 0) },
      'Timed out · P2P 1/1, timeout',
    ],
    ['exit codes alone, with CRLF', { log: exits(0, 0).replaceAll('\n', '\r\n') }, 'Resolved, no-details'],
    ['a report alone', { any: report({ tests_status: lists }) }, 'Unresolved · F2P 1/2, no-details'],
    [
      'a report against its logs',
      { ...OUTPUTS, any: report({ tests_status: lists }) },
      'Unresolved · F2P 1/2',
    ],
    ['a failing log alone', { any: FAILING }, 'Unresolved · F2P 0/1, verdict-inferred, no-details'],
    [
      'a failing P2P log alone',
      { any: FAILING.replace('_new', '_old') },
      'Unresolved · P2P 0/1, verdict-inferred, no-details',
    ],
    ['an empty patch', { log: journal('Empty patch provided') }, 'No patch'],
    ['a rejected patch', { any: UNAPPLIED }, 'Patch did not apply, patch-failed'],
    [
      'a mask that failed',
      { ...OUTPUTS, log: exits(0, 0) + journal('Failed to apply mask patch: x') },
      'Resolved · F2P 1/1 · P2P 1/1, mask-failed',
    ],
  ];
  for (const [given, files, expected] of CASES) {
    it(`reads ${given}`, async () => assert.equal(told(await graded(files)), expected));
  }

  it('lists the tests of a report that has no logs', async () => {
    const { tests } = await graded({ any: report({ tests_status: lists }) });
    assert.deepEqual(
      tests.map(({ id, status }) => `${id} ${status}`),
      ['a passed', 'b failed'],
    );
  });

  it("gives Git's reason for a rejected patch, and calls a comment no patch", async () => {
    const files = {
      any: UNAPPLIED,
      log: journal('Patch output: Checking…\nerror: a.py: no such file', '>>>>> Patch Apply Failed'),
    };
    assert.match((await graded(files)).warnings[0].message, /: a\.py: no such file\.$/);
    assert.equal(told(await graded(files, '# No patch generated')), 'No patch');
  });

  const REFUSALS = [
    ['passing logs alone', OUTPUTS, /exit codes/],
    ["another task's log", { any: FAILING.replace('_new', '_other') }, /no run of this task/],
    ["another task's report", { any: report({}, idOf('other')) }, /are of .*test_other/],
    [
      'a run that was cut short',
      { ...OUTPUTS, log: journal('>>>>> Applied Patch', 'F2P test exit code: 0') },
      /exit codes/,
    ],
    ['a failed pull', { any: report({ patch_successfully_applied: false, error: 'no image' }) }, /no image/],
    ['a broken image', { any: UNAPPLIED, log: journal('Error in Level 1 evaluation: no conda') }, /no conda/],
    ['a set-up that stopped', { any: UNAPPLIED, log: journal() }, /before it tried the patch/],
  ];
  for (const [given, files, message] of REFUSALS) {
    it(`gives no verdict on ${given}`, () =>
      assert.rejects(graded(files), { code: 'unreadable-results', message }));
  }
});
