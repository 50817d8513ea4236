import assert from 'node:assert/strict';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { quietJob } from '../../src/model/job';
import { readTrajectory } from '../../src/trajectory/read';
import { A, B, diff, loadPath, record } from '../datasets/predictions/records';
import { commandLine } from '../support/command';
import { tempFolder } from '../support/folders';
import { claudeSession, jsonLines, lines, load } from './steps';

const bash = (command, output = '', status = 0) => [
  'Bash',
  { command },
  status ? `Exit code ${status}\n${output}` : output,
  status > 0,
];
const SESSION = claudeSession([bash('cat a.py', 'x'), bash('cat b.py', 'y')]);

describe("A trajectory's file", () => {
  it('may be gzipped, marked, UTF-16 or CRLF', async () => {
    const marked = `\uFEFF${SESSION}`;
    for (const content of [
      gzipSync(SESSION),
      marked,
      Buffer.from(marked, 'utf16le'),
      SESSION.replaceAll('\n', '\r\n'),
    ]) {
      const { told, warnings } = await load({ log: content });
      assert.deepEqual([...told, ...warnings], ['read a.py:1-1', 'read b.py:1-1']);
    }
  });

  it('is read up to a cut, with a warning', async () => {
    const { told, warnings } = await load({ log: SESSION.slice(0, -20) });
    assert.deepEqual([...told, ...warnings], ['read a.py:1-1', '', 'damaged-trajectory']);
  });

  for (const [content, message] of [
    ['', /is empty/],
    [diff('x'), /is a patch/],
    [jsonLines([record(A, 'x')]), /holds predictions/],
    [{ [A]: record(A, 'x') }, /holds predictions/],
    [{ [A]: { resolved: true } }, /is an evaluation report/],
    [{ instance_id: A, problem_statement: 'Fix it.' }, /is a dataset/],
    [{ events: [] }, /not a trajectory in a format that Benchside knows/],
    ['Dear diary', /not a trajectory in a format that Benchside knows/],
    ['{\n "trajectory": [\n  {"action": "ls', /is not valid JSON/],
    [{ trajectory: [], info: {} }, /holds no steps/],
  ]) {
    it(`is refused with ${message}`, () =>
      assert.rejects(load({ log: content }), { name: 'BenchError', message }));
  }

  it('may hold 5,000 steps, whose reading can be cancelled', async () => {
    const calls = Array.from({ length: 5000 }, (_, index) =>
      bash(`sed -n '3,40p' src/f${index}.py`, lines(3, 40)),
    );
    const { told, folder } = await load({ log: claudeSession(calls) });
    assert.deepEqual([told.length, told.at(-1)], [5000, 'read src/f4999.py:3-40']);
    const cancellation = new AbortController();
    const reading = readTrajectory(join(folder, 'log'), {}, quietJob({ signal: cancellation.signal }));
    cancellation.abort();
    await assert.rejects(reading, { name: 'AbortError' });
  });
});

describe('Phases', () => {
  it('follow what each step did, and flag the repair of a failure after an edit', async () => {
    const expected = [
      [bash('cat README.md', 'x'), 'understanding'],
      [['TodoWrite', {}, 'Noted'], 'planning'],
      [bash('grep -rn total .'), 'localization'],
      [bash('cd .'), 'localization'],
      [bash("echo 'import shop' > try.py"), 'verification'],
      [bash('python try.py', '', 1), 'verification'],
      [bash('sed -i 1d shop.py'), 'editing'],
      [bash('python try.py', '', 1), 'verification'],
      [bash('cat shop.py', 'x'), 'localization repair'],
      [bash('sed -i 2d shop.py'), 'editing repair'],
      [bash('python try.py'), 'verification'],
      [bash('git diff'), 'verification'],
    ];
    const { steps } = await load({ log: claudeSession(expected.map(([call]) => call)) });
    assert.deepEqual(
      steps.map(({ phase, isRepair }) => phase + (isRepair ? ' repair' : '')),
      expected.map(([, phase]) => phase),
    );
  });
});

describe("A prediction's trajectory", () => {
  async function trajectories(files, name = '') {
    const folder = tempFolder(files);
    const { predictions } = await loadPath(join(folder, name));
    return predictions.map(
      ({ trajectory }) => trajectory && relative(folder, trajectory).replaceAll('\\', '/'),
    );
  }
  const traj = JSON.stringify({ trajectory: [], info: { submission: diff('x') } });

  it('is found beside a predictions file, whether that or its folder is named', async () => {
    const files = { 'preds.jsonl': jsonLines([record(A, 'x'), record(B, 'y')]), [`${A}/${A}.traj`]: traj };
    for (const name of ['', 'preds.jsonl'])
      assert.deepEqual(await trajectories(files, name), [`${A}/${A}.traj`, undefined]);
  });

  it('is the file itself, if that holds the patch', async () => {
    assert.deepEqual(await trajectories({ [`${A}.traj`]: traj }, `${A}.traj`), [`${A}.traj`]);
  });

  it("is that of its own attempt in FeatureBench's output", async () => {
    const logs = [1, 2].map((number) => `run_outputs/${A}.lv1/attempt-${number}/codex_events.jsonl`);
    const output = jsonLines([1, 2].map((n_attempt) => record(`${A}.lv1`, 'x', { n_attempt })));
    assert.deepEqual(await trajectories({ 'output.jsonl': output, [logs[0]]: '', [logs[1]]: '' }), logs);
  });

  it("is the agent's log in a Harbor trial", async () => {
    const result = JSON.stringify({
      task_name: 'shop_1',
      trial_name: 'shop_1__a',
      verifier_result: { rewards: { reward: 1 } },
    });
    assert.deepEqual(
      await trajectories({ 'result.json': result, 'trial.log': '', 'agent/trajectory.json': '{}' }),
      ['agent/trajectory.json'],
    );
  });

  it('is not guessed between two models', async () => {
    const preds = jsonLines([record(A, 'x'), record(A, 'y', { model_name_or_path: 'other' })]);
    assert.deepEqual(await trajectories({ 'preds.jsonl': preds, [`${A}/${A}.traj`]: traj }, 'preds.jsonl'), [
      undefined,
      undefined,
    ]);
  });
});

describe('benchside trajectory', () => {
  const { run, json } = commandLine();
  const log = claudeSession([
    bash('head -2 a.py', 'x\ny'),
    bash('sed -i 1d a.py'),
    bash('tail -1 a.py', 'z'),
    bash('vim a.py'),
  ]);
  const cwd = tempFolder({ log });

  it('prints each step as JSON', async () => {
    const { status, format, steps } = await json(['trajectory', 'log'], { cwd });
    assert.deepEqual([status, format], [0, 'claude-code']);
    assert.deepEqual(
      steps.slice(0, 3).map(({ phase, reads, edits }) => ({ phase, reads, edits })),
      [
        { phase: 'localization', reads: [{ path: 'a.py', start: 1, end: 2 }], edits: [] },
        { phase: 'editing', reads: [], edits: [{ path: 'a.py', kind: 'change' }] },
        { phase: 'localization', reads: [{ path: 'a.py', start: null, end: null }], edits: [] },
      ],
    );
  });

  it('prints the share of each phase, and what it could not interpret', async () => {
    const { stdout } = await run(['trajectory', 'log'], { cwd });
    assert.match(stdout, /^1 +localization +read a\.py:1-2$/m);
    assert.match(stdout, /^editing +25% of turns$/m);
    assert.match(stdout, /^1 command could not be interpreted.*step 4\.$/m);
  });
});
