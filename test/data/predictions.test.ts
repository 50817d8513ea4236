import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { featureBench } from '../../src/benchmarks/featurebench/benchmark';
import { harbor } from '../../src/benchmarks/harbor/benchmark';
import { verdictLabel } from '../../src/model/score';
import { holdsDiff } from '../../src/patch/parse';
import { loadPath } from '../datasets/predictions/records';
import { row } from '../datasets/rows';
import { dataPath } from '../support/folders';

const raw = (path) => (path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path));
const lines = (path) =>
  raw(path)
    .toString()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const filesUnder = (folder, pattern) =>
  readdirSync(dataPath(folder), { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => dataPath(folder, name));
const pairs = ({ predictions }) => predictions.map(({ task, patch }) => [task, patch?.toString()]);

describe('Real predictions files', () => {
  const COUNTS = {
    'dict.mini-swe-agent.deepseek-lite-100.json': 100,
    'dict.mini-swe-agent.deepseek-lite-dev.json': 23,
    'jsonl.claude-code.vexp-100.jsonl': 100,
    'jsonl.codex-multilingual.jsonl': 10,
    'jsonl.multi-swe-bench-fix_patch.jsonl': 3,
    'jsonl.swe-agent-0.x.jsonl': 1,
    'jsonl.vorflux-verified-500.jsonl': 500,
    'list.opendevin-2024.json': 30,
  };

  it('are all known here', () =>
    assert.deepEqual(readdirSync(dataPath('predictions')).toSorted(), Object.keys(COUNTS)));

  for (const [name, count] of Object.entries(COUNTS)) {
    it(`loads ${name} with its patches unchanged`, async () => {
      const path = dataPath('predictions', name);
      const records = name.endsWith('.jsonl') ? lines(path) : Object.values(JSON.parse(raw(path)));
      const loaded = await loadPath(path);
      assert.deepEqual([loaded.predictions.length, loaded.rejected], [count, []]);
      assert.deepEqual(
        pairs(loaded),
        records.map((each) => [
          each.instance_id ?? `${each.org}__${each.repo}-${each.number}`,
          each.model_patch ?? each.fix_patch,
        ]),
      );
    });
  }

  it('finds no diff in the 39 comments of one run', async () => {
    const { predictions } = await loadPath(dataPath('predictions/jsonl.vorflux-verified-500.jsonl'));
    assert.equal(predictions.filter(({ patch }) => !holdsDiff(patch)).length, 39);
  });

  it('loads as one folder', async () => {
    const { predictions } = await loadPath(dataPath('predictions'));
    assert.equal(
      predictions.length,
      Object.values(COUNTS).reduce((a, b) => a + b),
    );
  });

  it('does not take the gold of a dataset for predictions', async () => {
    const datasets = filesUnder('swebench', /\.(parquet|jsonl?)(\.gz)?$/);
    assert.ok(datasets.length > 5);
    for (const path of datasets) await assert.rejects(loadPath(path), /is a dataset of tasks/, path);
  });
});

describe('Real runs', () => {
  it('loads the 190 graded runs with their patches, verdicts and logs', async () => {
    const { predictions, rejected } = await loadPath(dataPath('grading'));
    const index = new Map(lines(dataPath('grading/index.jsonl')).map((run) => [run.dir, run]));
    assert.deepEqual([predictions.length, rejected], [190, []]);
    for (const { task, where, patch, results } of predictions) {
      const { dir, instance_id, published_resolved } = index.get(`grading/${where}`);
      assert.deepEqual([task, results.resolved], [instance_id, published_resolved]);
      assert.deepEqual(patch, raw(filesUnder(dir, /^patch\.diff/)[0]));
    }
    const [{ where, results }] = predictions;
    assert.deepEqual(
      await results.read(),
      ['report.json', 'test_output.txt'].map((name) => ({
        name,
        text: raw(dataPath('grading', where, `${name}.gz`)).toString(),
      })),
    );
  });

  for (const [agent, count] of [
    ['claude-code', 10],
    ['codex', 12],
  ]) {
    it(`pairs each transcript of ${agent} with the patch and report beside it`, async () => {
      const transcripts = filesUnder(`trajectories/${agent}`, /transcript/);
      const all = await loadPath(dataPath('trajectories', agent));
      assert.deepEqual([transcripts.length, all.predictions.length, all.rejected], [count, count, []]);
      for (const path of transcripts) {
        const loaded = await loadPath(path);
        assert.deepEqual(pairs(loaded), [
          [basename(dirname(path)), raw(join(dirname(path), 'model.patch')).toString()],
        ]);
        assert.equal(typeof loaded.predictions[0].results.resolved, 'boolean');
      }
    });
  }

  it('takes the task and the patch of every trajectory that has them', async () => {
    const paths = filesUnder('trajectories', /(?<!bare-list.*)\.traj(\.json)?(\.gz)?$/);
    assert.equal(paths.length, 31);
    for (const path of paths) {
      const { instance_id, info } = JSON.parse(raw(path));
      const task = instance_id ?? /\.(.*)\.traj/.exec(basename(path))[1];
      assert.deepEqual(pairs(await loadPath(path)), [[task, info.submission]], path);
    }
  });

  it("joins mini-swe-agent's trajectories to their reports", async () => {
    const { predictions } = await loadPath(dataPath('trajectories/mini-swe-agent/v1'));
    assert.equal(predictions.length, 10);
    for (const { task, model, patch, results } of predictions) {
      const read = (name) => JSON.parse(raw(dataPath('trajectories/mini-swe-agent/v1', task, name)));
      const [{ info }, report] = [read('run.traj.json.gz'), read('report.json.gz')];
      assert.deepEqual(
        [model, patch.toString(), results.resolved],
        [info.config.model.model_name, info.submission, (report[task] ?? report).resolved],
      );
    }
  });

  it("loads OpenHands' output", async () => {
    const path = dataPath('trajectories/openhands/v0-output.multi-swe-bench.jsonl.gz');
    assert.deepEqual(
      pairs(await loadPath(path)),
      lines(path).map((each) => [each.instance_id, each.test_result.git_patch]),
    );
  });

  it('names each kind of trajectory that has no patch', async () => {
    const KINDS = [
      [/^atif\/./, /of Harbor/],
      [/fixture-stream-json/, /of Claude Code/],
      [/gemini-cli\/./, /of Gemini CLI/],
      [/bare-list/, /an agent's messages/],
      [/openhands\/.*events/, /of OpenHands/],
    ];
    for (const [pattern, message] of KINDS) {
      const paths = filesUnder('trajectories', pattern);
      assert.ok(paths.length > 0);
      for (const path of paths)
        await assert.rejects(loadPath(path), { code: 'not-predictions', message }, path);
    }
  });
});

describe("Real logs of FeatureBench's tests, with no report", () => {
  const task = featureBench.readRow(
    row('hooks', { FAIL_TO_PASS: ['tests/tests_pytorch/models/test_hooks.py'], PASS_TO_PASS: [] }),
  );
  const saved = (n) => ({
    logs: [
      {
        name: 'log.txt',
        text: raw(dataPath(`featurebench/harbor_verifier_logs/lightning-${n}.txt`)).toString(),
      },
    ],
  });

  it('show that the run failed, as the reward that they print agrees', async () => {
    const verdicts = await Promise.all([1, 2, 3, 4, 5].map((n) => featureBench.gradeSaved(task, saved(n))));
    assert.deepEqual(verdicts.map(verdictLabel), [
      ...Array(2).fill('No test results'),
      ...Array(3).fill('Unresolved · F2P 0/24'),
    ]);
    assert.ok(verdicts.every(({ warnings }) => warnings[0].code === 'verdict-inferred'));
  });

  it('are not a reward to Harbor', () => {
    assert.throws(() => harbor.gradeSaved({ id: 'lightning' }, saved(3)), {
      code: 'unreadable-results',
      remedy: /reward\.txt/,
    });
  });
});
