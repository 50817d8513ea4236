import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { sweBench } from '../../src/benchmarks/swebench/benchmark';
import { loadDataset } from '../../src/datasets/load';
import { quietJob } from '../../src/model/job';
import { dataPath } from '../support/folders';

function text(...parts) {
  const path = dataPath(...parts);
  return (existsSync(path) ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`))).toString();
}

const load = (file) => loadDataset(dataPath('swebench', file), {}, quietJob());

/** One classic file has this row twice. */
const isKnownRepeat = ({ reason }) => reason.includes('pylint-dev__astroid-1268 is already used');

const officialLists = ({ tests_status }) =>
  ['FAIL_TO_PASS', 'PASS_TO_PASS'].map((group) => ({
    passed: tests_status?.[group].success ?? [],
    failed: tests_status?.[group].failure ?? [],
  }));

describe("SWE-bench's published data", () => {
  describe('graded runs', () => {
    let runs;
    before(() => {
      runs = text('grading', 'index.jsonl')
        .trim()
        .split('\n')
        .map((line) => {
          const { dir, instance_id: id } = JSON.parse(line);
          const row = JSON.parse(text(dir, 'task.json'));
          const saved = (...names) => ({
            logs: names.map((name) => ({ name, text: text(dir, name) })),
            patch: Buffer.from(text(dir, 'patch.diff')),
          });
          return {
            dir,
            id,
            task: sweBench.readRow(row),
            expected: row.v5_report[id] ?? row.v5_report,
            saved,
          };
        });
      assert.equal(runs.length, 190);
    });

    it('all grade as under the official grader, verdict and lists', async () => {
      for (const { dir, task, expected, saved } of runs) {
        const verdict = await sweBench.gradeSaved(task, saved('test_output.txt', 'report.json'));
        const graded = expected.resolved ? 'resolved' : 'unresolved';
        assert.equal(verdict.resolved, expected.resolved, dir);
        assert.equal(verdict.outcome, expected.tests_status ? graded : 'no-results', dir);
        assert.deepEqual([verdict.failToPass, verdict.passToPass], officialLists(expected), dir);
        assert.equal(verdict.tests.length, task.spec.failToPass.length + task.spec.passToPass.length, dir);
        const doubts = verdict.warnings.filter(({ code }) => /other-task|differs|test-patch/.test(code));
        assert.deepEqual(doubts, [], dir);
      }
    });

    it('all give their published verdict and lists from the report alone', async () => {
      for (const { dir, id, task, saved } of runs) {
        const published = JSON.parse(text(dir, 'report.json'))[id];
        const verdict = await sweBench.gradeSaved(task, saved('report.json'));
        assert.equal(verdict.resolved, published.resolved, dir);
        assert.deepEqual([verdict.failToPass, verdict.passToPass], officialLists(published), dir);
        assert.deepEqual(verdict.warnings, [], dir);
      }
    });

    it("are told from another task's by their base commit", async () => {
      const dataset = await load('v5/lite-dev.parquet');
      const [own, other] = ['marshmallow-code__marshmallow-1343', 'marshmallow-code__marshmallow-1359'];
      const saved = runs.find(({ id }) => id === own).saved('test_output.txt');
      const codes = async (id) =>
        (await sweBench.gradeSaved(await dataset.read(id, quietJob()), saved)).warnings.map(
          ({ code }) => code,
        );
      assert.deepEqual(await codes(own), []);
      assert.deepEqual(await codes(other), ['other-task']);
    });
  });

  describe('datasets', () => {
    const DATASETS = {
      'classic/swe-bench-dev-easy.json': [4, 'classic-row'],
      'classic/swe-bench-lite-test.json': [5, 'classic-row'],
      'v5/lite-dev.parquet': [23],
      'v5/lite-dev.sample.jsonl': [6],
      'v5/lite-test.parquet': [300],
      'v5/multilingual.parquet': [300, 'unsupported-parser'],
      'v5/multimodal-dev.parquet': [102, 'unsupported-parser'],
      'v5/verified.parquet': [500],
      'v5/verified.sample.jsonl': [12],
    };

    it('are all listed here', () => {
      const files = ['classic', 'v5'].flatMap((folder) =>
        readdirSync(dataPath('swebench', folder)).map((name) => `${folder}/${name}`),
      );
      assert.deepEqual(files.toSorted(), Object.keys(DATASETS));
    });

    for (const [file, [count, obstacle]] of Object.entries(DATASETS)) {
      it(`${file} loads whole, ${obstacle ? `as ${obstacle}` : 'ready to score'}`, async () => {
        const { tasks, rejected, read } = await load(file);
        assert.deepEqual(
          rejected.filter((rejection) => !isKnownRepeat(rejection)),
          [],
        );
        assert.equal(tasks.filter(({ benchmark }) => benchmark === 'swebench').length, count);
        for (const { id } of [tasks[0], tasks.at(-1)])
          assert.equal((await read(id, quietJob())).unscorable?.code, obstacle);
      });
    }

    it('has classic rows that their current rows complete, with the image that was derived', async () => {
      const current = await load('v5/lite-test.parquet');
      for (const row of JSON.parse(text('swebench', 'classic', 'swe-bench-lite-test.json'))) {
        const classic = sweBench.readRow(row);
        const { origin, spec } = await current.read(classic.id, quietJob());
        const completed = sweBench.complete(classic, origin.row);
        assert.ok(sweBench.completions(classic).some(({ dataset }) => dataset.endsWith('_Lite')));
        assert.equal(completed.unscorable, undefined);
        assert.equal(completed.spec.evalScript, spec.evalScript);
        assert.equal(classic.environment.image.name, origin.row.image);
      }
    });
  });
});
