import assert from 'node:assert/strict';
import { lolBench } from '../../../src/benchmarks/lolbench/benchmark';
import { sampleFolder } from '../../../src/datasets/sample';
import { verdictLabel } from '../../../src/model/score';
import { sampleFile } from '../../tasks/harbor';

const listed = (name) => sampleFile(`tests/private/${name}.txt`).trim().split('\n');
const grader = (fields = {}) => ({
  resolved: false,
  f2p: { PASSED: [], FAILED: listed('f2p') },
  p2p: { PASSED: listed('p2p') },
  ...fields,
});
const agent = (applied, ...error_categories) => ({
  resolved: false,
  applied,
  f2p: { total: 6 },
  error_categories,
});
const ZERO = { 'reward.json': { reward: 0, applied: 0 } };

async function graded(files) {
  const logs = Object.entries(files).map(([name, json]) => ({ name, text: JSON.stringify(json) }));
  const verdict = await lolBench.gradeSaved(await lolBench.readFolder(sampleFolder()), { logs });
  return [verdictLabel(verdict), verdict.suite, ...verdict.warnings.map(({ code }) => code)]
    .filter(Boolean)
    .join(', ');
}

describe('Grading what a LoLBench trial saved', () => {
  const CASES = [
    [
      'the suite that the report names',
      { ...ZERO, 'grader_report.json': grader({ suite: 'union' }) },
      'Unresolved · F2P 0/6 · P2P 9/10, union',
    ],
    [
      'a renamed report that names no suite',
      { 'mine.json': grader() },
      'Unresolved · F2P 0/5 · P2P 9/9, orig',
    ],
    ['a reward alone', { 'reward.json': { reward: 1 } }, 'Resolved · reward 1, no-details'],
    ['a zero alone, which does not say why', ZERO, 'Unresolved · reward 0, no-details'],
    ["the agent's report, which names no test", { any: agent(true) }, 'Unresolved · reward 0, no-details'],
    [
      'a trial with nothing submitted',
      { ...ZERO, 'test-stdout.txt': '' },
      'No patch · F2P 0/6 · P2P 0/10, union',
    ],
    [
      'a rejected patch',
      { any: agent(false, 'patch_apply_failure') },
      'Patch did not apply · F2P 0/6 · P2P 0/10, union, patch-failed',
    ],
  ];
  for (const [given, files, expected] of CASES) {
    it(`reads ${given}`, async () => assert.equal(await graded(files), expected));
  }

  const REFUSALS = [
    ["the runner's log alone", { 'private_run.log': '' }, /hold none/],
    [
      'a runner that broke before the patch',
      { ...ZERO, any: agent(false, 'harness_error') },
      /no fault of the patch/,
    ],
    ["another task's report", { any: grader({ f2p: { PASSED: ['x'] }, p2p: {} }) }, /another task/],
  ];
  for (const [given, files, message] of REFUSALS) {
    it(`gives no verdict on ${given}`, () =>
      assert.rejects(graded(files), { code: 'unreadable-results', message }));
  }
});

describe("LoLBench's hidden tests", () => {
  it('are the patches that the suite applies, in order', async () => {
    const task = await lolBench.readFolder(sampleFolder());
    const patches = ['eval_tests', 'eval_tests_aug'].map((name) => sampleFile(`tests/private/${name}.patch`));
    assert.deepEqual((await lolBench.hiddenTests(task)).map(String), patches);
    assert.deepEqual((await lolBench.hiddenTests(task, 'orig')).map(String), [patches[0]]);
  });
});
