import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { quietJob } from '../../src/model/job';
import { readTrajectory } from '../../src/trajectory/read';
import { dataPath } from '../support/folders';
import { range } from '../trajectory/steps';

const OUTPUT = 'openhands/v0-output.multi-swe-bench.jsonl.gz';
const TASKS = ['4595', '4593', '4588'].map((number) => `ponylang__ponyc-${number}`);
const NO_TRAJECTORY = /\.patch$|report\.json/;

const read = (name, task) =>
  readTrajectory(
    dataPath('trajectories', name),
    { task },
    quietJob({ warn: ({ message }) => assert.fail(message) }),
  );
const readsOf = ({ steps }, pattern = /./) =>
  steps.flatMap(({ reads }) => reads.map(range)).filter((each) => pattern.test(each));

describe('Real trajectories', () => {
  const runs = [];
  let names;
  before(async () => {
    names = readdirSync(dataPath('trajectories'), { recursive: true }).filter((name) =>
      /\.(jsonl?|traj|gz|patch)$/.test(name),
    );
    for (const name of names.filter((each) => !NO_TRAJECTORY.test(each))) {
      for (const task of name === OUTPUT ? TASKS : [undefined])
        runs.push({ name, ...(await read(name, task)) });
    }
  });

  it('all yield steps, in the format that their folder names', () => {
    assert.ok(runs.length > 60);
    for (const { name, format, steps } of runs)
      assert.ok(name.startsWith(`${format}/`) && steps.length > 0, name);
  });

  it('are told from the patches and reports beside them', async () => {
    for (const name of names.filter((each) => NO_TRAJECTORY.test(each)))
      await assert.rejects(read(name), {
        message: name.endsWith('.patch') ? /is a patch/ : /is an evaluation report/,
      });
  });

  it('have few steps that cannot be interpreted', () => {
    const steps = runs.flatMap((run) => run.steps);
    const count = steps.filter(({ uninterpreted }) => uninterpreted.length > 0).length;
    console.log(`      ${count} of ${steps.length} steps, in ${runs.length} runs`);
    assert.ok(count / steps.length < 0.03);
  });

  it('show the same text whenever a line is shown again with no edit between', () => {
    let compared = 0;
    for (const { name, steps } of runs) {
      const files = new Map();
      for (const { reads, seen, edits, uninterpreted, command } of steps) {
        for (const { path } of edits) files.delete(path);
        if (uninterpreted.length > 0 || command.includes('git stash')) files.clear();
        const shown = reads.flatMap(({ path, start, lines = [] }) =>
          lines.map((text, index) => ({ path, line: start + index, text })),
        );
        for (const { path, line, text } of [...shown, ...seen].filter((each) => each.line)) {
          const known = files.get(path) ?? files.set(path, new Map()).get(path);
          const words = text.trim().split(/\s+/).join(' ');
          if (known.has(line)) {
            assert.equal(words, known.get(line), `${name}: ${path}:${line} in ${command}`);
            compared++;
          }
          known.set(line, words);
        }
      }
    }
    console.log(`      ${compared} lines compared`);
    assert.ok(compared > 5000);
  });
});

// The ranges are model-labelled: taken from each raw log's commands, line numbers and counts of lines.
describe('The reads of a real run', () => {
  const inFile = (path, ...ranges) => ranges.map((each) => `${path}:${each}`);

  it('of Claude Code', async () => {
    assert.deepEqual(readsOf(await read('claude-code/django__django-13837/transcript.jsonl.gz')), [
      'benchmark/PROBLEM.md:1-17',
      'benchmark/instance.json:1-7',
      ...inFile('repo/django/utils/autoreload.py', '1-120', '213-282', '213-226', '213-247'),
      'repo/django/__main__.py:1-10',
    ]);
  });

  it('of Codex, which asks for more lines than the files have', async () => {
    const versions = 'repo/sklearn/utils/_show_versions.py';
    assert.deepEqual(
      readsOf(await read('codex/scikit-learn__scikit-learn-14141/transcript.jsonl.gz'), /^repo\//),
      [
        `${versions}:1-117`,
        'repo/sklearn/__init__.py:1-109',
        'repo/setup.py:210-250',
        'repo/sklearn/utils/tests/test_show_versions.py:1-33',
        ...inFile(versions, '25-55', '45-51', '1-118'),
        'repo/setup.py:225-242',
        'repo/ISSUE_TEMPLATE.md:35-55',
        `${versions}:45-51`,
      ],
    );
  });

  it('of mini-swe-agent', async () => {
    const run = await read('mini-swe-agent/v1/django__django-16255/run.traj.json.gz');
    // The last command submits, and the model never sees what it prints.
    assert.deepEqual(readsOf(run), inFile('django/contrib/sitemaps/__init__.py', '150-180', '165-175'));
  });

  it('of SWE-agent, three of whose edits are refused', async () => {
    const run = await read('swe-agent/v0.pydicom__pydicom-1458.traj');
    const handler = 'pydicom/pixel_data_handlers/numpy_handler.py';
    assert.deepEqual(readsOf(run), ['reproduce_bug.py:1-18', ...inFile(handler, '273-372', '237-336')]);
    assert.deepEqual(
      run.steps.flatMap(({ failedEdits = [] }) => failedEdits),
      [handler, handler, handler],
    );
  });

  it('of OpenHands, whose views are clipped within line 627', async () => {
    const ranges = ['1-626', '1-626', '1-626', '650-700', '650-655', '690-697', '689-702'];
    assert.deepEqual(readsOf(await read(OUTPUT, TASKS[0])), inFile('src/libponyc/ast/parser.c', ...ranges));
  });
});
