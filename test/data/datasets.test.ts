import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { fileItems } from '../../src/datasets/file';
import { loadDataset } from '../../src/datasets/load';
import { quietJob } from '../../src/model/job';
import { dataPath, tempFolder } from '../support/folders';

async function rowsOf(name) {
  const rows = [];
  for await (const item of fileItems(dataPath('swebench', 'v5', name), name)) {
    assert.equal(item.reason, undefined);
    rows.push(item.value);
  }
  return rows;
}

describe('published dataset files', () => {
  it('give every row of a Parquet file as plain JSON', async () => {
    for (const [name, count] of Object.entries({
      verified: 500,
      'lite-test': 300,
      multilingual: 300,
      'multimodal-dev': 102,
    })) {
      const rows = await rowsOf(`${name}.parquet`);
      assert.equal(new Set(rows.map((row) => row.instance_id)).size, count);
      assert.deepEqual(JSON.parse(JSON.stringify(rows)), rows);
    }
  });

  it('list with no rejection but of a repeated row, and give their last task in full', async () => {
    const options = { cacheFolder: tempFolder(), env: { HF_HUB_OFFLINE: '1' } };
    const paths = ['classic', 'v5'].flatMap((kind) =>
      readdirSync(dataPath('swebench', kind)).map((name) => dataPath('swebench', kind, name)),
    );
    assert.equal(paths.length, 9);
    for (const path of paths) {
      const { tasks, rejected, read } = await loadDataset(path, options, quietJob());
      const repeated = path.endsWith('dev-easy.json') ? ['pylint-dev__astroid-1268'] : [];
      assert.deepEqual(
        rejected.map(({ id }) => id),
        repeated,
      );
      assert.notEqual((await read(tasks.at(-1).id, quietJob())).statement, '');
    }
  });

  it('give the same rows from Parquet as from JSON Lines', async () => {
    const [all, sample] = [await rowsOf('verified.parquet'), await rowsOf('verified.sample.jsonl')];
    assert.ok(sample.length > 0);
    for (const row of sample)
      assert.deepEqual(
        all.find(({ instance_id }) => instance_id === row.instance_id),
        row,
      );
  });
});
