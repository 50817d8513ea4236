import assert from 'node:assert/strict';
import { grade } from '../../../src/benchmarks/lolbench/verdict';
import { verdictLabel } from '../../../src/model/score';
import { newFile } from '../../tasks/harbor';

function graded({
  reward = 0,
  grader,
  agent,
  patch = newFile('a.py', 'x'),
  f2p = ['a', 'b'],
  suspect = true,
}) {
  const files = { 'reward.json': { reward }, 'grader_report.json': grader, 'agent_report.json': agent };
  const logs = Object.entries(files).flatMap(([name, json]) =>
    json ? { name, text: JSON.stringify(json) } : [],
  );
  return grade({
    suite: { name: 'union', failToPass: f2p, passToPass: ['p'], hiddenPaths: new Set() },
    patch: Buffer.from(patch),
    run: { timedOut: false, logs },
    isSuspect: async () => suspect,
  });
}

const stopped = (category, applied) => ({ agent: { applied, error_categories: [category] } });

describe('Grading a LoLBench run', () => {
  it('counts a skipped or unreported test as not passed', async () => {
    const verdict = await graded({ grader: { f2p: { SKIPPED: ['a'] }, p2p: { PASSED: ['p'] } } });
    assert.equal(verdictLabel(verdict), 'Unresolved · F2P 0/2 · P2P 1/1');
    assert.deepEqual(
      verdict.tests.map(({ status }) => status),
      ['skipped', 'missing', 'passed'],
    );
  });

  it('counts a test that is listed twice as the runner does, and shows it once', async () => {
    const grader = { f2p: { PASSED: ['a', 'a'] }, p2p: { PASSED: ['p'] } };
    const verdict = await graded({ reward: 1, f2p: ['a', 'a'], grader });
    assert.equal(verdictLabel(verdict), 'Resolved · F2P 2/2 · P2P 1/1');
    assert.equal(verdict.tests.length, 2);
  });

  it("keeps CPython's message", async () => {
    const f2p_detail = { a: { verdict: 'FAILED', msg: 'Traceback' }, b: { verdict: 'PASSED', msg: '' } };
    const { tests } = await graded({
      grader: { f2p: { FAILED: ['a'], PASSED: ['b'] }, p2p: {}, f2p_detail },
    });
    assert.deepEqual([tests[0].message, tests[1].message], ['Traceback', undefined]);
  });

  const OUTCOMES = [
    ['every test errs', { grader: { f2p: { ERROR: ['a', 'b'] }, p2p: { ERROR: ['p'] } } }, 'no-results'],
    ['the build fails', stopped('build_failure', true), 'build-failed'],
    ['the patch is rejected', stopped('patch_apply_failure', false), 'patch-failed'],
    [
      'the patch is a comment',
      { ...stopped('patch_apply_failure', false), patch: '# none\n' },
      'empty-patch',
    ],
    ['the patch crashes the interpreter', stopped('harness_error', true), 'no-results'],
    ["the patch is in the hidden tests' way", stopped('eval_patch_apply_failure', true), 'no-results'],
  ];
  for (const [when, run, outcome] of OUTCOMES) {
    it(`gives ${outcome}, and lists every test, when ${when}`, async () => {
      const verdict = await graded(run);
      assert.deepEqual([verdict.outcome, verdict.reward, verdict.tests.length], [outcome, 0, 3]);
    });
  }

  it('gives no verdict when the runner fails before the patch is applied, or on gold', async () => {
    const broken = { code: 'verifier-failed', message: /harness_error/ };
    await assert.rejects(graded(stopped('harness_error', false)), broken);
    await assert.rejects(graded({ ...stopped('harness_error', true), suspect: false }), broken);
  });
});
