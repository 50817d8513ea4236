import assert from 'node:assert/strict';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { tempFolder } from '../../support/folders';
import { idOf, jsonl } from '../rows';
import { A, B, diff, loadPath, record, told } from './records';

const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const evaluation = (id, word, resolved) => ({
  'patch.diff': diff(word),
  'report.json': JSON.stringify({ [id]: { resolved } }),
  'run_instance.log': 'journal',
  'test_output.txt': `+ git diff\n${diff('quoted')}`,
});
const trajectory = (word) => JSON.stringify({ trajectory: [], info: { submission: diff(word) } });
const toldOf = async (...parts) => told(await loadPath(join(...parts)));
const logNames = async ({ results }) => (await results.read()).map(({ name }) => name).toSorted();

describe('The output of swebench', () => {
  const RUN = 'logs/run_evaluation/first';
  const FILES = {
    'preds.jsonl': jsonl(record(A, 'a'), record(B, '', { model_patch: '' })),
    'acme__coder.first.json': JSON.stringify({ resolved_ids: [A] }),
    ...under(`${RUN}/acme__coder/${A}`, { ...evaluation(A, 'a', true), 'eval.sh': diff('tests') }),
    ...under(`${RUN}/other/${A}`, { 'patch.diff': diff('misfit'), 'run_instance.log': 'journal' }),
  };

  it('gives each try once, at whichever level is named', async () => {
    const root = tempFolder(FILES);
    const [mine, theirs] = [`${A} acme__coder +a resolved`, `${A} other +misfit logs`];
    const [recorded, empty] = [`${A} acme/coder +a resolved`, `${B} acme/coder no diff`];
    const LEVELS = {
      '.': [recorded, theirs, empty],
      'preds.jsonl': [recorded, empty],
      logs: [mine, theirs],
      [RUN]: [mine, theirs],
      [`${RUN}/other`]: [theirs],
    };
    for (const name of ['.', 'report.json', 'test_output.txt', 'run_instance.log', 'patch.diff', 'eval.sh'])
      LEVELS[`${RUN}/acme__coder/${A}/${name}`] = [mine];
    for (const [level, expected] of Object.entries(LEVELS)) {
      const loaded = await loadPath(join(root, level));
      assert.deepEqual([told(loaded), loaded.rejected, loaded.warnings], [expected, [], []], level);
    }
  });

  it('reads logs only when asked, and gzipped ones under their plain names', async () => {
    const root = tempFolder(
      under(A, { 'patch.diff.gz': gzipSync(diff('a')), 'test_output.TXT.gz': gzipSync('old') }),
    );
    const loaded = await loadPath(root);
    writeFileSync(join(root, A, 'test_output.TXT.gz'), gzipSync('new'));
    assert.deepEqual(told(loaded), [`${A} +a logs`]);
    assert.deepEqual(await loaded.predictions[0].results.read(), [{ name: 'test_output.txt', text: 'new' }]);
  });

  it('takes a log that was downloaded alone for the results of any task, and not for its neighbours', async () => {
    const root = tempFolder({
      'test_output.txt': `[1]\n${diff('quoted')}`,
      'preds.jsonl': jsonl(record(A, 'a')),
    });
    assert.deepEqual(await toldOf(root, 'test_output.txt'), ['logs']);
  });

  it('numbers the runs of one model, and gives a record only the results of its own patch', async () => {
    const root = tempFolder({
      ...FILES,
      ...under(`logs/run_evaluation/second/acme__coder/${A}`, evaluation(A, 'b', false)),
      'later.jsonl': jsonl(record(A, 'c'), record(A, '', { model_patch: null })),
    });
    assert.deepEqual(await toldOf(root, 'logs'), [
      `${A} acme__coder #1 +a resolved`,
      `${A} other +misfit logs`,
      `${A} acme__coder #2 +b unresolved`,
    ]);
    const later = await loadPath(join(root, 'later.jsonl'));
    assert.deepEqual(
      [told(later), later.warnings],
      [[`${A} acme/coder +c`, `${A} acme/coder`], ['stale-results']],
    );
  });

  it('keeps published experiments apart, where only a report is beside the records', async () => {
    const experiment = (model, resolved) =>
      under(model, {
        'all_preds.jsonl': jsonl(record(A, model, { model_name_or_path: model })),
        [`logs/${A}/report.json`]: JSON.stringify({ resolved }),
        [`trajs/${A}.traj`]: 'not read',
        'results/results.json': JSON.stringify({ resolved: [A] }),
      });
    const root = tempFolder({ ...experiment('one', true), ...experiment('two', false) });
    const loaded = await loadPath(root);
    assert.deepEqual(
      [told(loaded), loaded.rejected],
      [[`${A} one +one resolved`, `${A} two +two unresolved`], []],
    );
    assert.deepEqual(await toldOf(root, 'two/all_preds.jsonl'), [`${A} two +two unresolved`]);
  });
});

describe('The output of fb', () => {
  const [id, other] = [idOf('a'), idOf('b')];
  const attempt = (task, n, word) => ({
    instance_id: task,
    n_attempt: n,
    model: 'm',
    model_patch: diff(word),
  });
  const FILES = {
    'output.jsonl': jsonl(attempt(id, 1, 'a'), attempt(id, 2, 'a'), attempt(other, 1, 'b')),
    'report.json': JSON.stringify({ attempt_1: { resolved_ids: [] } }),
    'run_metadata.json': JSON.stringify({ agent: 'codex', model: 'm' }),
    ...under(`run_outputs/${id}/attempt-1`, { 'patch.diff': diff('a'), 'infer.log': '' }),
    ...under(`run_outputs/${id}/attempt-2`, { 'patch.diff': diff('a'), 'traj.json': trajectory('said') }),
    ...under(`eval_outputs/${id}/attempt-1`, evaluation(id, 'a', false)),
    ...under(`eval_outputs/${id}/attempt-2`, { ...evaluation(id, 'a', true), 'test_output_p2p_Old.txt': '' }),
  };
  const ALL = [`${id} m #1 +a unresolved`, `${id} m #2 +a resolved`, `${other} m #1 +b`];

  it('gives each attempt once, at whichever level is named', async () => {
    const root = tempFolder(FILES);
    const LEVELS = {
      '.': ALL,
      'output.jsonl': ALL,
      'report.json': ALL,
      'run_metadata.json': ALL,
      eval_outputs: ALL,
      [`eval_outputs/${id}`]: ALL.slice(0, 2),
      [`eval_outputs/${id}/attempt-1/report.json`]: [ALL[0]],
      [`run_outputs/${id}/attempt-2`]: [ALL[1]],
      [`run_outputs/${id}/attempt-2/traj.json`]: [ALL[1]],
    };
    for (const [level, expected] of Object.entries(LEVELS))
      assert.deepEqual(await toldOf(root, level), expected, level);
  });

  it("gives an attempt's logs under the harness's names", async () => {
    const { predictions } = await loadPath(tempFolder(FILES));
    assert.deepEqual(
      await logNames(predictions[1]),
      ['report.json', 'run_instance.log', 'test_output_p2p_Old.txt', 'test_output.txt'].toSorted(),
    );
  });

  it('joins the folders of an attempt without output.jsonl', async () => {
    const files = Object.fromEntries(Object.entries(FILES).filter(([name]) => name !== 'output.jsonl'));
    assert.deepEqual(await toldOf(tempFolder(files)), [`${id} #1 +a unresolved`, `${id} #2 +a resolved`]);
  });
});

describe('The output of Harbor', () => {
  const trial = (task_name, reward, more = {}) => ({
    'result.json': JSON.stringify({
      task_name,
      trial_name: 't',
      agent_info: { name: 'codex', model_info: { name: 'm' } },
      config: { task: { path: 'tasks/shop' }, agent: { env: { KEY: 'secret' } } },
      verifier_result: reward === undefined ? null : { rewards: { reward } },
      finished_at: '2026-01-02T03:04:05.678901Z',
      ...more,
    }),
    'trial.log': '',
    'agent/trajectory.json': JSON.stringify({ schema_version: 'ATIF-v1.6' }),
    'verifier/test-stdout.txt': 'output',
    'verifier/deep/junit.xml': '<testsuite/>',
    'verifier/screen.png': '',
  });
  const FILES = {
    'tasks/shop/task.toml': '[task]\nname = "acme/shop_1"\n[environment]\ndocker_image = "shop"\n',
    'tasks/shop/instruction.md': '',
    'tasks/shop/tests/test.sh': '',
    'tasks/shop/solution/acme__shop-1.patch': diff('gold'),
    'jobs/j/result.json': JSON.stringify({ n_total_trials: 4 }),
    ...under('jobs/j/shop_1__aaa', {
      ...trial('acme/shop_1', 1),
      'artifacts/logs/artifacts/solution.patch': diff('a'),
    }),
    ...under('jobs/j/shop_1__bbb', { ...trial('acme/shop_1', 0.5), 'artifacts/solution.patch': diff('b') }),
    ...under('jobs/j/plain__ccc', trial('plain', undefined)),
    'jobs/j/plain__ddd/trial.log': '',
  };
  const ALL = ['plain codex__m logs', 'shop_1 codex__m #1 +a resolved', 'shop_1 codex__m #2 +b unresolved'];

  it('gives each trial once, at whichever level is named', async () => {
    const root = tempFolder(FILES);
    for (const level of ['.', 'jobs', 'jobs/j', 'jobs/j/result.json']) {
      const loaded = await loadPath(join(root, level));
      assert.deepEqual(told(loaded), ALL, level);
      assert.deepEqual(
        loaded.rejected.map(({ reason }) => reason),
        ["The trial's result.json is missing."],
      );
    }
    for (const level of [
      '.',
      'result.json',
      'trial.log',
      'verifier',
      'agent/trajectory.json',
      'artifacts/logs/artifacts/solution.patch',
    ])
      assert.deepEqual(
        await toldOf(root, 'jobs/j/shop_1__aaa', level),
        ['shop_1 codex__m +a resolved'],
        level,
      );
  });

  it('names the source only where the task is still there', async () => {
    const root = tempFolder(FILES);
    const { predictions } = await loadPath(join(root, 'jobs/j'));
    const source = join(root, 'tasks/shop');
    assert.deepEqual(
      predictions.map((each) => each.source),
      [undefined, source, source],
    );
  });

  it("gives the verifier's logs and the outcome, without the agent's configuration", async () => {
    const [prediction] = (await loadPath(tempFolder(trial('plain', 1)))).predictions;
    assert.equal(prediction.results.savedAt, '2026-01-02T03:04:05.678Z');
    assert.deepEqual(await logNames(prediction), ['deep/junit.xml', 'test-stdout.txt', 'trial/result.json']);
    assert.doesNotMatch(JSON.stringify(await prediction.results.read()), /secret/);
  });

  it('follows no link that a container planted', async () => {
    const outside = tempFolder({ 'key.txt': diff('secret') });
    const root = tempFolder({ ...trial('plain', 1), 'artifacts/manifest.json': '[]' });
    symlinkSync(join(outside, 'key.txt'), join(root, 'verifier/key.txt'));
    symlinkSync(join(outside, 'key.txt'), join(root, 'artifacts/solution.patch'));
    symlinkSync(outside, join(root, 'verifier/more'));
    const [prediction] = (await loadPath(root)).predictions;
    assert.equal(prediction.patch, undefined);
    assert.doesNotMatch(JSON.stringify(await prediction.results.read()), /secret/);
  });
});

describe("An agent's output", () => {
  it('is read from its predictions, and from the trajectories of tasks that those lack', async () => {
    const root = tempFolder({
      'preds.json': JSON.stringify({ [A]: record(A, 'a') }),
      [`${A}/${A}.traj.json`]: 'not read',
      [`${B}/${B}.traj.json`]: trajectory('b'),
    });
    const loaded = await loadPath(root);
    assert.deepEqual([told(loaded), loaded.rejected], [[`${A} acme/coder +a`, `${B} +b`], []]);
  });

  it("takes SWE-agent's four accounts of a try for one", async () => {
    const root = tempFolder({
      'preds.json': JSON.stringify({ [A]: record(A, 'a') }),
      ...under(A, {
        [`${A}.pred`]: jsonl(record(A, 'a')),
        [`${A}.traj`]: trajectory('a'),
        [`${A}.patch`]: `\n${diff('a')}`,
      }),
    });
    for (const level of ['.', A, `${A}/${A}.pred`])
      assert.deepEqual(await toldOf(root, level), [`${A} acme/coder +a`]);
  });

  it('may be a folder of patches named by task, among which gold is not a try', async () => {
    const root = tempFolder({
      [`${A}.diff`]: diff('a'),
      'fastapi_1.PATCH': diff('b'),
      'gold.patch': diff('gold'),
    });
    assert.deepEqual(await toldOf(root), [`${A} +a`, 'fastapi_1 +b']);
  });

  it('keeps a record that is repeated in one file a duplicate', async () => {
    const root = tempFolder({ 'preds.jsonl': jsonl(record(A, 'a'), record(A, 'b')) });
    assert.deepEqual(await toldOf(root), [`${A} acme/coder +a`, `${A} acme/coder +b`]);
  });
});

describe('A folder of runs', () => {
  it('reports what cannot be read, and loads the rest', async () => {
    const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n';
    const root = tempFolder({
      [`${A}/patch.diff`]: pointer,
      ...under(B, { ...evaluation(B, 'b', true), 'report.json': '{"cut' }),
    });
    const loaded = await loadPath(root);
    assert.deepEqual(told(loaded), [`${B} +b logs`]);
    assert.deepEqual(
      loaded.rejected.map(({ id, reason }) => [id, /Git LFS pointer/.test(reason)]),
      [[A, true]],
    );
  });

  it('says so when a link leads out, and lists nothing twice through one that does not', async () => {
    const outside = tempFolder(under(B, evaluation(B, 'b', true)));
    const root = tempFolder(under(`run/${A}`, evaluation(A, 'a', true)));
    symlinkSync(outside, join(root, 'elsewhere'));
    symlinkSync(root, join(root, 'run/loop'));
    const loaded = await loadPath(root);
    assert.deepEqual(
      [loaded.predictions.map(({ task }) => task), loaded.warnings],
      [[A], ['link-not-followed']],
    );
  });

  it('is searched six folders deep, and says what it passed over', async () => {
    const at = (folder) =>
      tempFolder({ ...under(`${folder}/${A}`, evaluation(A, 'a', true)), 'shop/task.toml': '' });
    assert.equal((await loadPath(at('1/2/3/4/5'))).predictions.length, 1);
    await assert.rejects(loadPath(at('1/2/3/4/5/6')), {
      code: 'not-predictions',
      details: ['shop is a task, not a run.'],
    });
  });
});
