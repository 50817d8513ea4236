// Official scores of gold, against the same steps in one `docker run` and against the official harnesses.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { featureBench } from '../../src/benchmarks/featurebench/benchmark';
import { sweBench } from '../../src/benchmarks/swebench/benchmark';
import { quietJob } from '../../src/model/job';
import type { Row as TaskRow, Task } from '../../src/model/task';
import { scoreTask } from '../../src/scoring/score';
import { scoreOfficially } from '../../test/official/featurebench-harness';
import { jsonLinesFile, runHarness } from '../../test/official/swebench-harness';
import { CLI } from '../../test/rig/sample';
import { run } from '../../test/rig/tools';
import { testEngine } from '../../test/support/sandbox';
import { packagingTask } from '../../test/tasks/packaging';
import { replaced, sweTask } from '../../test/tasks/swebench';
import { publishedRow } from '../../test/tasks/swebench-published';
import { bareFeatureBench, bareSweBench } from './bare-steps';
import { atMost, fasterBy, report, type Row, type Side, sideBySide, timed } from './compare';
import type { Benchmark } from './measure';

const ROUNDS = 7;
const HARNESS_ROUNDS = 3;
const SYMPY = 'sympy__sympy-20590';
const BARE = 'The same steps in one `docker run`';

export const score: Benchmark = async (folder) => {
  const sympy = sweBench.readRow!(await publishedRow(SYMPY))!;
  const packaging = featureBench.readRow!(await packagingTask(1))!;
  return report([
    await besideBareSteps('Official score, sympy task', sympy, bareSweBench(sympy)),
    await besideBareSteps('Official score, packaging task', packaging, bareFeatureBench(packaging)),
    await shortTaskRow(folder),
  ]);
};

/** Both sides are commands, so both pay for their start-up. */
export const harnesses: Benchmark = async (folder) => {
  const [sympy, packaging] = [await publishedRow(SYMPY), await packagingTask(1)];
  const dataset = jsonLinesFile([sympy]);
  const swebench = async () =>
    assert.ok((await runHarness(dataset, 'gold')).resultOf('gold', SYMPY).report.resolved);
  const featurebench = async () => assert.ok((await scoreOfficially(packaging)).report.resolved);
  const beside = (row: TaskRow, harness: () => Promise<void>) =>
    sideBySide({ ours: scoreByCommand(row, folder), theirs: () => timed(harness) }, HARNESS_ROUNDS);
  return report([
    fasterBy(2.8, {
      work: 'Official score from the command line, sympy task',
      comparedWith: '`swebench`',
      ...(await beside(sympy, swebench)),
    }),
    fasterBy(6, {
      work: 'Official score from the command line, packaging task',
      comparedWith: '`featurebench`',
      ...(await beside(packaging, featurebench)),
    }),
  ]);
};

/** From finding the engine until the container is gone. */
async function besideBareSteps(work: string, task: Task, theirs: Side): Promise<Row> {
  const ours = () =>
    timed(async () => {
      const { score } = await scoreTask(await testEngine(), task, { kind: 'gold' }, {}, quietJob());
      assert.equal(score.outcome, 'resolved');
    });
  return atMost(1.15, { work, comparedWith: BARE, ...(await sideBySide({ ours, theirs }, ROUNDS)) });
}

/** The small task of the tests takes about 0.6 s bare, so it waits out the rest of two. */
async function shortTaskRow(folder: string): Promise<Row> {
  const { row: small } = await sweTask();
  const row = { ...small, eval_script: replaced(small.eval_script, 'python -m pytest', 'sleep 1.4\n$&') };
  const { ours, theirs, node } = await sideBySide(
    {
      ours: scoreByCommand(row, folder),
      theirs: bareSweBench(sweBench.readRow!(row)!),
      node: () => timed(() => run(process.execPath, ['--eval', ''])),
    },
    ROUNDS,
  );
  const ratio = (ours - 2 * node) / theirs;
  return {
    work: 'Official score from the command line, a two-second task',
    comparedWith: BARE,
    ours,
    theirs,
    result: `${ratio.toFixed(2)}x, plus two start-ups of ${Math.round(node * 1000)} ms`,
    target: 'at most 1.25x, plus two Node start-ups',
    isMet: ratio <= 1.25,
  };
}

function scoreByCommand(row: TaskRow, folder: string): Side {
  const args = [CLI, 'score', jsonLinesFile([row]), '--gold', '--json'];
  const env = { ...process.env, BENCHSIDE_HOME: join(folder, 'home'), HF_HUB_OFFLINE: '1' };
  return () =>
    timed(async () =>
      assert.equal(JSON.parse(await run(process.execPath, args, { env })).outcome, 'resolved'),
    );
}
