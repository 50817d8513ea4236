import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { diagnose } from '../../src/reports/diagnose';
import { readOutcomes } from '../../src/reports/outcomes';
import { testPath } from '../../src/reports/test-id';
import { listed, places, treeOf } from '../reports/project';
import { dataPath } from '../support/folders';

const NO_SOURCE = treeOf({}, '/testbed');
const key = (id) => testPath(id).join('\n');

/** Every published SWE-bench run, with its log and the ids that its official report lists. */
function gradedRuns() {
  return ['claude-code-verified', 'mini-lite-dev', 'mini-lite-test'].flatMap((run) =>
    readdirSync(dataPath('grading', run)).map((task) => {
      const read = (name) =>
        gunzipSync(readFileSync(dataPath('grading', run, task, `${name}.gz`))).toString();
      const { FAIL_TO_PASS, PASS_TO_PASS } = JSON.parse(read('report.json'))[task].tests_status ?? {};
      const ids = (list) => [...(FAIL_TO_PASS?.[list] ?? []), ...(PASS_TO_PASS?.[list] ?? [])];
      return {
        task,
        logs: [{ name: 'log', text: read('test_output.txt') }],
        passed: ids('success'),
      };
    }),
  );
}

describe('reading real logs', () => {
  it('reads no officially passed test as failed', () => {
    const contradicted = gradedRuns().flatMap(({ task, logs, passed }) => {
      const failed = readOutcomes(logs).filter(({ status }) => status === 'failed' || status === 'error');
      const paths = new Set(failed.map(({ id }) => key(id)));
      return passed.filter((id) => paths.has(key(id))).map((id) => `${task} ${id}`);
    });
    assert.deepEqual(contradicted, []);
  });

  const lightning = (n) => [
    {
      name: 'log',
      text: readFileSync(dataPath('featurebench', 'harbor_verifier_logs', `lightning-${n}.txt`), 'utf8'),
    },
  ];

  for (const n of [3, 4, 5]) {
    it(`explains all 24 failures of FeatureBench log ${n}`, async () => {
      const failed = readOutcomes(lightning(n)).map(({ id, status }) => listed(id, status));
      const { tests } = await diagnose(failed, lightning(n), NO_SOURCE);
      const explained = tests.filter(
        ({ message, stack }) => /^\w+/.test(message) && stack.at(-1).path.endsWith('test_hooks.py'),
      );
      assert.deepEqual([tests.length, explained.length], [24, 24]);
    });
  }

  for (const n of [1, 2]) {
    it(`explains the test file of FeatureBench log ${n} by its conftest`, async () => {
      const file = listed('tests/tests_pytorch/models/test_hooks.py', 'error');
      const [test] = (await diagnose([file], lightning(n), NO_SOURCE)).tests;
      assert.match(test.message, /^ImportError: cannot import name/);
      assert.match(places(test)[0], /^src\/lightning\/.*\.py:\d+$/);
    });
  }
});

describe("LoLBench's test ids", () => {
  const lists = {
    'selectors/cpython_9.f2p.txt': /^test\.test_\w+ > \w+ > test_\w+$/,
    'selectors/flink_7.f2p.txt': /^org\.[\w.]+ITCase > test\w+$/,
    'selectors/kafka_1.f2p.txt': /^org\.[\w.]+Test > test\w+$/,
    'selectors/ruff_1.f2p.txt': /^(format|lint) > \w+$/,
    'fastapi_1/tests/private/p2p.txt': /^tests\/\S+\.py( > Test\w+)? > test\w+$/,
  };
  for (const [list, shape] of Object.entries(lists)) {
    it(`form a tree of file, class and test in ${list}`, () => {
      const ids = readFileSync(dataPath('lolbench', list), 'utf8').trim().split('\n');
      for (const id of ids) assert.match(testPath(id).join(' > '), shape);
    });
  }
});
