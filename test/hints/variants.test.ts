import assert from 'node:assert/strict';
import { join } from 'node:path';
import { featureBench } from '../../src/benchmarks/featurebench/benchmark';
import { readTask } from '../../src/benchmarks/registry';
import { variantsOf, withVariants } from '../../src/benchmarks/variants';
import { requireHints } from '../../src/hints/attempt-hints';
import { runVariants } from '../../src/hints/run-variants';
import { applyLeniently } from '../../src/patch/apply';
import { plainTask } from '../support/attempts';
import { tempFolder } from '../support/folders';

const INTERFACES =
  '## Interface Descriptions\n\n### Interface Description 1\n```python\ndef total(): ...\n```\n';

const task = (level, columns = {}) =>
  featureBench.readRow({
    instance_id: `acme__shop.lv${level}`,
    repo: 'acme/shop',
    image_name: 'acme/shop',
    problem_statement: `## Task\nAdd it up.\n\n${INTERFACES}`,
    FAIL_TO_PASS: ['t.py'],
    test_patch: '--- a/t.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-real\n',
    ...columns,
  });

describe("FeatureBench's variants", () => {
  it('leave the interfaces out of the statement, and out of what stands in for gold', async () => {
    const posed = withVariants(task(2), ['no-interface']);
    assert.equal(posed.statement, '## Task\nAdd it up.\n');
    assert.equal((await featureBench.gold(task(2))).interfaces.length, 1);
    assert.deepEqual((await featureBench.gold(posed)).interfaces, []);
  });

  it('name the visible test, with the interfaces or without', () => {
    const note = /Add it up\.\n\n\*\*White-box:.*`\/testbed\/t\.py`.*\n/;
    const rest = (...variants) => withVariants(task(1), variants).statement.split(note)[1];
    assert.equal(rest('white-box'), `\n${INTERFACES}`);
    assert.equal(rest('no-interface', 'white-box'), '');
  });

  for (const [what, patch, text] of [
    ['leaves alone', '', 'real\n'],
    ['edits', '--- a/t.py\n+++ b/t.py\n@@ -1 +1 @@\n-real\n+masked\n', 'masked\n'],
    ['deletes', '--- a/t.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-real\n', undefined],
  ]) {
    it(`put the real test in place of a visible one that the mask ${what}`, async () => {
      let file = text && { kind: 'file', content: Buffer.from(text) };
      for (const step of featureBench.hiddenTests(withVariants(task(1, { patch }), ['white-box'])))
        file = (await applyLeniently(step, new Map(file ? [['t.py', file]] : []))).changes.get('t.py');
      assert.equal(String(file.content), 'real\n');
    });
  }

  it("are read from a run's metadata, as far as the task has them", async () => {
    const runWith = (metadata) =>
      tempFolder({ 'run_metadata.json': metadata, 'output.jsonl': '', 'eval_outputs/a/b': '' });
    const run = runWith('{"white_box": true, "without_interface_descriptions": true}');
    for (const part of ['', 'output.jsonl', 'eval_outputs/a/b'])
      assert.deepEqual(await runVariants(join(run, part), task(1)), ['white-box', 'no-interface']);
    assert.deepEqual(await runVariants(run, task(2)), ['no-interface']);
    for (const metadata of ['', 'null', '[]', '{"white_box": "true"}', '{"white_box": tr'])
      assert.deepEqual(await runVariants(runWith(metadata), task(1)), []);
  });

  it('are refused, with the reason, where they would change nothing', async () => {
    const harbor = await readTask({ folder: plainTask() });
    const bare = task(1, { problem_statement: 'Add it up.' });
    assert.deepEqual([harbor, task(2), bare].map(variantsOf), [[], ['no-interface'], ['white-box']]);
    assert.throws(() => withVariants(harbor, ['white-box']), { code: 'no-variant', message: /of harbor/ });
    assert.throws(() => withVariants(task(2), ['white-box']), /Level 2/);
    assert.throws(() => withVariants(bare, ['no-interface']), /no interface section/);
    await assert.rejects(requireHints(task(2)), { code: 'no-gold', message: /Level 2/ });
  });
});
