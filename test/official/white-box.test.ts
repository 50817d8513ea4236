import assert from 'node:assert/strict';
import { featureBench } from '../../src/benchmarks/featurebench/benchmark';
import { withVariants } from '../../src/benchmarks/variants';
import { quietJob } from '../../src/model/job';
import { scoreTask } from '../../src/scoring/score';
import { testEngine } from '../support/sandbox';
import { packagingPatches, packagingTask } from '../tasks/packaging';
import { scoreOfficially } from './featurebench-harness';

const CASES = [
  { name: 'editsVisibleTest', outcome: 'unresolved' },
  // Without white-box this one applies, since the file is not there.
  { name: 'plantsHiddenTest', outcome: 'patch-failed' },
] as const;

describe("White-box scoring beside FeatureBench's harness", function () {
  this.timeout(30 * 60_000);

  for (const { name, outcome } of CASES) {
    it(`gives the official verdict and lists for ${name}`, async () => {
      const row = await packagingTask(1);
      const patch = (await packagingPatches())[name];
      const task = withVariants(featureBench.readRow(row), ['white-box']);
      const record = featureBench.prediction(task, { patch: String(patch), model: 'm', attemptNumber: 1 });

      const { report } = await scoreOfficially(row, record, { isWhiteBox: true });
      const { score } = await scoreTask(await testEngine(), task, { kind: 'patch', patch }, {}, quietJob());

      assert.deepEqual([score.outcome, score.hints], [outcome, ['white-box']]);
      assert.deepEqual(
        [score.resolved, outcome !== 'patch-failed', score.passRate],
        [report.resolved, report.patch_successfully_applied, report.pass_rate],
      );
      for (const [ours, theirs] of [
        [score.failToPass, report.tests_status.FAIL_TO_PASS],
        [score.passToPass, report.tests_status.PASS_TO_PASS],
      ]) {
        assert.deepEqual(ours.passed.toSorted(), theirs.success.toSorted());
        assert.deepEqual(ours.failed.toSorted(), theirs.failure.toSorted());
      }
    });
  }
});
