import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { grade } from '../../src/benchmarks/featurebench/grade';
import { requiredInterfaces } from '../../src/benchmarks/featurebench/interfaces';
import { readResults } from '../../src/benchmarks/featurebench/results';
import { readRow } from '../../src/benchmarks/featurebench/task';
import { dataPath } from '../support/folders';

const text = (...parts) => readFileSync(dataPath('featurebench', ...parts), 'utf8');
const lines = (name) => text(name).trim().split('\n');

describe("FeatureBench's published data", () => {
  const row = { problem_statement: '', FAIL_TO_PASS: ['t.py'], image_name: 'acme/shop' };

  it('has ids that all give a level', () => {
    const levels = lines('instances.jsonl').map(
      (line) => readRow({ ...row, ...JSON.parse(line) }).spec.level,
    );
    assert.equal(levels.length, 200);
    assert.deepEqual(new Set(levels), new Set([1, 2]));
  });

  it('has images whose names are already complete', () => {
    const images = lines('full_images.txt');
    const tasks = images.map((image_name) =>
      readRow({ ...row, instance_id: 'a.lv1', repo: 'a/b', image_name }),
    );
    assert.deepEqual(
      tasks.map(({ environment }) => environment.image.name),
      images,
    );
  });

  describe('statements', () => {
    const namesIn = (file) => requiredInterfaces(text('problem_statements', file)).map(({ name }) => name);

    it('ask at Level 2 for one function for each placeholder', () => {
      const files = readdirSync(dataPath('featurebench', 'problem_statements')).filter((file) =>
        file.endsWith('.lv2.md'),
      );
      assert.ok(files.length > 10);
      for (const file of files) {
        const statement = text('problem_statements', file);
        const placeholders = statement.split('### Interface Description 1\n')[1].match(/# <your code>/g);
        const functions = requiredInterfaces(statement).filter(({ kind }) => kind === 'function');
        assert.equal(functions.length, placeholders.length, file);
      }
    });

    it('name methods after their class, across descriptions', () => {
      assert.deepEqual(
        namesIn('linkedin__Liger-Kernel.c856fbab.test_fused_neighborhood_attention.78217be4.lv2.md'),
        [
          'liger_fused_neighborhood_attention',
          'LigerFusedNeighborhoodAttentionLayer',
          'LigerFusedNeighborhoodAttentionLayer.forward',
        ],
      );
    });
  });

  describe('logs', () => {
    const file = 'tests/tests_pytorch/models/test_hooks.py';

    function verdictOf(name, exitCode) {
      const [, output] = text('harbor_verifier_logs', name).split('=== Running FAIL_TO_PASS tests ===');
      const results = readResults('Lightning-AI/pytorch-lightning', output);
      return grade([{ file, group: 'failToPass', exitCode, timedOut: false, output, results }], []);
    }

    for (const name of ['lightning-3.txt', 'lightning-4.txt', 'lightning-5.txt']) {
      it(`${name} has the 24 failures that pytest counted`, () => {
        const { outcome, failToPass, tests, passRate } = verdictOf(name, 1);
        assert.deepEqual(
          [outcome, passRate, failToPass.failed.length, tests.length],
          ['unresolved', 0, 24, 24],
        );
      });
    }

    for (const name of ['lightning-1.txt', 'lightning-2.txt']) {
      it(`${name} has no results, because conftest.py could not be imported`, () => {
        const { outcome, tests, warnings } = verdictOf(name, 4);
        assert.deepEqual(
          [outcome, tests.map(({ id, status }) => [id, status])],
          ['no-results', [[file, 'error']]],
        );
        assert.match(warnings[0].message, /ImportError: cannot import name 'convert_tensors_to_scalars'/);
      });
    }
  });
});
