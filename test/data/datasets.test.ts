import assert from 'node:assert/strict';
import { fileRows } from '../../src/datasets/file';
import { dataPath } from '../support/folders';

async function rowsOf(name) {
  const rows = [];
  for await (const entry of fileRows(dataPath('swebench', 'v5', name), name)) {
    assert.equal(entry.reason, undefined);
    rows.push(entry.origin.row);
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
