import assert from 'node:assert/strict';
import { capped, matching, repositoryNodes, taskNodes } from '../../src/editor/browse/nodes';
import { predictionChoices } from '../../src/editor/browse/prediction-choices';
import { hubDatasets, SAMPLE } from '../../src/editor/browse/source';
import { shortId, standingLabel } from '../../src/editor/browse/wording';
import { quietJob } from '../../src/model/job';

const listing = (id, repo = 'acme/shop') => ({ id, repo, benchmark: 'swebench', image: 'shop' });

describe('the list of tasks', () => {
  it('is filtered by every word, and "resolved" does not find the unresolved', () => {
    const tasks = [listing('a-1'), listing('a-2'), listing('b-1', 'acme/till')];
    const standings = {
      'a-1': { presence: 'present', best: { outcome: 'resolved' } },
      'a-2': { presence: 'absent', best: { outcome: 'unresolved' } },
      'b-1': { presence: 'unknown' },
    };
    const found = (filter) => matching({ tasks }, filter, ({ id }) => standings[id]).map(({ id }) => id);
    assert.deepEqual(['', ' -1  TILL', 'resolved', 'not pulled', 'shop present', '('].map(found), [
      ['a-1', 'a-2', 'b-1'],
      ['b-1'],
      ['a-1'],
      ['a-2'],
      ['a-1'],
      [],
    ]);
  });

  it('has repositories by name, and then the tasks that name none', () => {
    const tasks = [listing('loose', ''), listing('z-1', 'z/z'), listing('a-1', 'a/a'), listing('z-2', 'z/z')];
    assert.deepEqual(
      repositoryNodes(SAMPLE, tasks, false).map((node) => node.task?.id ?? [node.name, node.tasks.length]),
      [['a/a', 1], ['z/z', 2], 'loose'],
    );
  });

  it('says how many rows it leaves out of a long group', () => {
    const tasks = Array.from({ length: 1003 }, (_, index) => listing(`a-${index}`));
    assert.deepEqual(capped(SAMPLE, taskNodes(SAMPLE, tasks)).slice(1000), [
      { kind: 'more', source: SAMPLE, count: 3 },
    ]);
  });

  it("shortens an id, and keeps a score's marks", () => {
    const ids = ['acme__shop-12', 'acme__shop.0a1b2c3d.test_cart.9f8e7d6c.lv1', 'other__shop-1', 'acme__'];
    assert.deepEqual(
      ids.map((id) => shortId(listing(id))),
      ['shop-12', 'test_cart.lv1', 'other__shop-1', 'acme__'],
    );
    const best = { outcome: 'resolved', imported: true, repaired: true };
    assert.equal(standingLabel({ best, presence: 'unknown' }), 'Resolved · imported · repaired patch');
  });
});

describe('the list of predictions', () => {
  it('has failures first, and tells namesakes apart by their place', async () => {
    const patch = Buffer.from('--- a/x\n+++ b/x\n@@ -1 +1,2 @@\n-a\n+b\n+c\n');
    const predictions = [
      { task: 'a', where: 'line 1', patch, model: 'agent', results: { resolved: true } },
      { task: 'b', where: 'line 2', patch: Buffer.from('# nothing') },
      { task: 'b', where: 'line 3' },
      { task: 'a', where: 'line 4', patch, attemptNumber: 2, results: { resolved: false } },
    ];
    assert.deepEqual(
      (await predictionChoices(predictions, quietJob().signal)).map(({ facts }) => facts),
      [
        ['unresolved', 'attempt 2', '1 file +2 −1'],
        ['no patch', 'line 2'],
        ['no patch', 'line 3'],
        ['resolved', '1 file +2 −1', 'agent'],
      ],
    );
  });

  it('leads to the Hub datasets whose ids look like its own', () => {
    assert.deepEqual(hubDatasets('acme__shop.0a1b2c3d.test_cart.9f8e7d6c.lv2'), ['LiberCoders/FeatureBench']);
    assert.deepEqual(hubDatasets('hello-world'), []);
  });
});
