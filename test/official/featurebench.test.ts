import assert from 'node:assert/strict';
import { featureBench } from '../../src/benchmarks/featurebench/benchmark';
import { loadPredictions } from '../../src/datasets/predictions/load';
import { quietJob } from '../../src/model/job';
import { verdictLabel } from '../../src/model/score';
import { scoreTask } from '../../src/scoring/score';
import { testEngine } from '../support/sandbox';
import { packagingPatches, packagingTask } from '../tasks/packaging';
import { scoreOfficially } from './featurebench-harness';

const CASES = [
  { level: 1, name: 'gold', outcome: 'resolved' },
  { level: 1, name: 'partial', outcome: 'unresolved' },
  { level: 1, name: 'regression', outcome: 'unresolved' },
  { level: 1, name: 'syntaxError', outcome: 'no-results' },
  { level: 1, name: 'doesNotApply', outcome: 'patch-failed' },
  { level: 1, name: 'plantsHiddenTest', outcome: 'unresolved' },
  { level: 1, name: 'empty', outcome: 'empty-patch' },
  { level: 2, name: 'level2Good', outcome: 'resolved' },
  { level: 2, name: 'level2Bad', outcome: 'unresolved' },
  { level: 2, name: 'level2WithoutSetup', outcome: 'no-results' },
  { level: 1, name: 'expectsFailure', outcome: 'resolved' },
] as const;

/** Order differs from run to run: some tests take their parameters from a set. */
const sorted = (...lists) => lists.map((names) => names.toSorted());

const essence = ({ outcome, resolved, passRate, failToPass, passToPass, tests }) => ({
  outcome,
  resolved,
  passRate,
  lists: sorted(failToPass.passed, failToPass.failed, passToPass.passed, passToPass.failed),
  tests: tests.map(({ group, id, status }) => `${group} ${id} ${status}`).toSorted(),
});

describe('FeatureBench beside its official harness', function () {
  this.timeout(30 * 60_000);

  for (const { level, name, outcome } of CASES) {
    it(`gives the official verdict, pass rate, lists and log names for ${name}, and imports them`, async () => {
      const row = await packagingTask(level);
      const patch = name === 'gold' ? undefined : (await packagingPatches())[name];
      const candidate = patch ? { kind: 'patch', patch } : { kind: 'gold' };

      const task = featureBench.readRow(row);
      const submitted = { patch: patch?.toString(), model: 'acme/coder', attemptNumber: 2 };

      const official = await scoreOfficially(row, patch && featureBench.prediction(task, submitted));
      const { folder, report, logs: logNames, seconds } = official;
      const { score, logs } = await scoreTask(await testEngine(), task, candidate, {}, quietJob());

      const { FAIL_TO_PASS: f2p, PASS_TO_PASS: p2p } = report.tests_status;
      assert.equal(report.error, undefined);
      assert.equal(score.outcome, outcome);
      assert.equal(score.resolved, report.resolved);
      assert.equal(
        !['empty-patch', 'patch-failed'].includes(score.outcome),
        report.patch_successfully_applied,
      );
      assert.equal(score.passRate, report.pass_rate);
      assert.deepEqual(
        sorted(score.failToPass.passed, score.failToPass.failed),
        sorted(f2p.success, f2p.failure),
      );
      assert.deepEqual(
        sorted(score.passToPass.passed, score.passToPass.failed),
        sorted(p2p.success, p2p.failure),
      );
      assert.deepEqual(logs.map((log) => log.name).toSorted(), logNames);

      const { predictions, rejected } = await loadPredictions(folder, quietJob());
      assert.deepEqual(rejected, []);
      assert.deepEqual(
        predictions.map((each) => [each.task, each.model, each.attemptNumber, each.results.resolved]),
        [[task.id, patch && 'acme/coder', patch ? 2 : 1, report.resolved]],
      );
      const saved = await predictions[0].results.read();
      // Either the report or the log of exit codes is enough.
      for (const without of ['nothing', 'report.json', 'run_instance.log']) {
        const given = saved.filter((log) => log.name !== without);
        const imported = await featureBench.gradeSaved(task, { logs: given, patch: predictions[0].patch });
        assert.deepEqual(essence(imported), essence(score), `without ${without}`);
      }

      const timings = `${(score.durationMs / 1000).toFixed(1)} s here, ${seconds.toFixed(1)} s officially`;
      console.log(`      ${verdictLabel(score)} · pass rate ${score.passRate} · ${timings}`);
    });
  }
});
