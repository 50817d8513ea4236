import assert from 'node:assert/strict';
import { harbor } from '../../../src/benchmarks/harbor/benchmark';
import { verdictLabel } from '../../../src/model/score';

const result = (rewards, exception_type?, task_name = 'acme/shop') =>
  JSON.stringify({
    task_name,
    trial_name: 't',
    verifier_result: rewards && { rewards },
    exception_info: exception_type && { exception_type, exception_message: 'Too late\nTraceback' },
  });
const graded = async (files) =>
  harbor.gradeSaved({ id: 'shop' }, { logs: Object.entries(files).map(([name, text]) => ({ name, text })) });
const told = (verdict) => [verdictLabel(verdict), ...verdict.warnings.map(({ code }) => code)].join(', ');

describe('Grading what Harbor saved', () => {
  const PYTEST =
    '=== short test summary info ===\nPASSED t.py::a\nFAILED t.py::b\n=== 1 failed, 1 passed in 0.1s ===\n';
  const CASES = [
    ['a reward with test output', { 'reward.txt': '0.5', 'test-stdout.txt': PYTEST }, 'Unresolved · F2P 1/2'],
    [
      "the trial's reward before a file's",
      { any: result({ reward: 1 }), 'reward.json': '{"reward": 0}' },
      'Resolved · reward 1',
    ],
    [
      'a reward after the agent timed out',
      { any: result({ reward: 0 }, 'AgentTimeoutError') },
      'Unresolved · reward 0, trial-exception',
    ],
    ["the verifier's timeout", { any: result(null, 'VerifierTimeoutError'), 'reward.txt': '1' }, 'Timed out'],
  ];
  for (const [given, files, expected] of CASES) {
    it(`reads ${given}`, async () => assert.equal(told(await graded(files)), expected));
  }

  const REFUSALS = [
    ['test output alone', { 'test-stdout.txt': `${PYTEST}Reward: 1\n` }, /hold none/],
    ['a reward that is no number', { 'reward.txt': 'yes' }, /not a number/],
    [
      'a trial that broke',
      { any: result(null, 'EnvironmentStartTimeoutError') },
      /EnvironmentStartTimeoutError: Too late\.$/,
    ],
    ["another task's trial", { any: result({ reward: 1 }, undefined, 'acme/bank') }, /of the task bank/],
  ];
  for (const [given, files, message] of REFUSALS) {
    it(`gives no verdict on ${given}`, () =>
      assert.rejects(graded(files), { code: 'unreadable-results', message }));
  }
});
