import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { benchmarkOf, readTask } from '../../src/benchmarks/registry';
import { loadPredictions } from '../../src/datasets/predictions/load';
import { quietJob } from '../../src/model/job';
import { touchedPaths } from '../../src/patch/parse';
import { ensureBaseImage, ensureSampleBase } from '../rig/images';
import { condaPackage, python312, run } from '../rig/tools';
import { tempFolder } from '../support/folders';
import { testEngine } from '../support/sandbox';
import { GOLD, harborTask, patchOf, sampleFile, sampleWith, scoreFolder, VARIANTS } from '../tasks/harbor';

/** The harness gets no network, only the engine's socket, and a Docker configuration that has Compose. */
async function runTrial(task: string, agent: 'oracle' | 'nop') {
  const harbor = join(await python312(['harbor==0.26.0']), 'harbor');
  const compose = join(await condaPackage('docker-compose=2.29'), 'docker-compose');
  const home = tempFolder();
  mkdirSync(join(home, 'cli-plugins'));
  symlinkSync(compose, join(home, 'cli-plugins', 'docker-compose'));

  const isolation = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-current-user'];
  const name = `trial-${crypto.randomUUID()}`;
  const trial = [
    'trial',
    'start',
    '--path',
    task,
    '--agent',
    agent,
    '--trial-name',
    name,
    '--trials-dir',
    home,
  ];
  await run('unshare', [...isolation, harbor, ...trial], {
    cwd: home,
    env: { ...process.env, HOME: home, DOCKER_CONFIG: home, DOCKER_BUILDKIT: '0', HARBOR_TELEMETRY: '0' },
  });
  const result = JSON.parse(readFileSync(join(home, name, 'result.json'), 'utf8'));
  assert.ok(result.verifier_result, result.exception_info?.exception_message);
  return { rewards: result.verifier_result.rewards, ...(await importTrial(home, task, agent)) };
}

async function importTrial(trials: string, source: string, agent: string) {
  const { predictions, rejected } = await loadPredictions(trials, quietJob());
  const task = await readTask({ folder: source });
  assert.deepEqual(rejected, []);
  assert.deepEqual(
    predictions.map((each) => [each.task, each.model, each.source]),
    [[task.id, agent, source]],
  );
  const [{ patch, results }] = predictions;
  const imported = await benchmarkOf(task).gradeSaved(task, { logs: await results.read(), patch });
  assert.equal(results.resolved, imported.resolved);
  return { imported, patch };
}

const essence = ({ outcome, reward, passRate, suite, failToPass, passToPass }) => ({
  outcome,
  reward,
  passRate,
  suite,
  failToPass,
  passToPass,
});

describe('Harbor tasks beside the official harness', function () {
  this.timeout(30 * 60_000);
  let engine;

  before(async () => {
    await ensureBaseImage();
    await ensureSampleBase();
    engine = await testEngine();
  });
  after(() => engine.clean([]));

  for (const [name, files] of Object.entries(VARIANTS)) {
    it(`gives the official rewards for gold and for no work on the ${name} task`, async () => {
      const task = harborTask(files);
      const official = [await runTrial(task, 'oracle'), await runTrial(task, 'nop')];
      const ours = [await scoreFolder(engine, task, GOLD), await scoreFolder(engine, task, patchOf(''))];

      assert.deepEqual(
        official.map(({ rewards, imported, patch }) => [rewards.reward, imported.reward, patch]),
        [
          [1, 1, undefined],
          [0, 0, undefined],
        ],
      );
      assert.deepEqual(
        ours.map(({ score }) => score.reward),
        [1, 0],
      );
    });
  }

  for (const [file, reward] of [
    ['solution/solution.patch', 1],
    ['../flawed.patch', 0],
  ] as const) {
    it(`gives the official rewards for the sample's ${file.replace(/.*\//, '')}`, async () => {
      // Harbor's oracle submits any patch put in gold's place. To cut the network, it would pull an image.
      const task = sampleWith({
        'solution/solution.patch': sampleFile(file),
        'task.toml': sampleFile('task.toml').replaceAll('"no-network"', '"public"'),
      });
      const official = await runTrial(task, 'oracle');
      const { score, logs } = await scoreFolder(engine, task, patchOf(sampleFile(file)));

      assert.equal(official.rewards.reward, reward);
      assert.deepEqual(JSON.parse(logs.find(({ name }) => name === 'reward.json').text), official.rewards);
      assert.deepEqual(essence(official.imported), essence(score));
      assert.deepEqual(
        touchedPaths(official.patch).toSorted(),
        touchedPaths(Buffer.from(sampleFile(file))).toSorted(),
      );
    });
  }

  it('imports a trial of the sample in which nothing was submitted', async () => {
    const task = sampleWith({ 'task.toml': sampleFile('task.toml').replaceAll('"no-network"', '"public"') });
    const { imported } = await runTrial(task, 'nop');
    assert.deepEqual(essence(imported), essence((await scoreFolder(engine, task, patchOf(''))).score));
    assert.equal(imported.outcome, 'empty-patch');
  });
});
