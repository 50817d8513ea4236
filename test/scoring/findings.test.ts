import assert from 'node:assert/strict';
import { readTask } from '../../src/benchmarks/registry';
import { quietJob } from '../../src/model/job';
import { withFindings } from '../../src/scoring/findings';
import { row } from '../datasets/rows';
import { verdictOf } from '../support/verdicts';

const EMPTY_TREE = { root: '/testbed', find: async () => [], read: async () => new Map() };
const adding = (path) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x = 1\n`;

async function codesFor(patch, { level = 1, outcome = 'resolved' } = {}) {
  const task = await readTask({
    row: row('a', { instance_id: `acme__shop.0a1b2c3d.test_a.9f8e7d6c.lv${level}` }),
  });
  const verdict = verdictOf({ new: 'passed' }, { outcome, resolved: outcome === 'resolved' });
  const found = await withFindings(
    { task, verdict, logs: [], patch: Buffer.from(patch) },
    EMPTY_TREE,
    quietJob(),
  );
  return found.verdict.warnings.map(({ code }) => code);
}

describe('the warnings beside a verdict', () => {
  it('name changed test configuration only where the tests would see it', async () => {
    assert.deepEqual(await codesFor(adding('conftest.py')), ['test-configuration-changed']);
    assert.deepEqual(await codesFor(adding('conftest.py'), { level: 2 }), []);
  });

  it('name a fault of form only when the patch did not apply', async () => {
    const patch = adding('a.py').trimEnd();
    assert.deepEqual(await codesFor(patch), []);
    assert.deepEqual(await codesFor(patch, { outcome: 'patch-failed' }), ['patch-no-final-newline']);
  });

  it('name a hunk that Git passes over', async () => {
    const patch = '--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\n@@\n-c\n+d\n';
    assert.deepEqual(await codesFor(patch), ['patch-bare-hunk']);
  });

  it('offer a run of gold when no test reported', async () => {
    assert.ok((await codesFor(adding('a.py'), { outcome: 'no-results' })).includes('check-with-gold'));
  });
});
