import assert from 'node:assert/strict';
import { parquetWriteBuffer } from 'hyparquet-writer';

export const idOf = (name) => `acme__shop.0a1b2c3d.test_${name}.9f8e7d6c.lv1`;

export const row = (name, columns = {}) => ({
  instance_id: idOf(name),
  repo: 'acme/shop',
  problem_statement: 'Prices in € are rounded 🙂\u2028\r\ntwice.',
  patch: '',
  test_patch: '',
  FAIL_TO_PASS: [`tests/test_${name}.py`],
  PASS_TO_PASS: ['tests/test_old.py'],
  image_name: 'acme/shop',
  repo_settings: '{}',
  ...columns,
});

export const jsonl = (...rows) => rows.map((value) => `${JSON.stringify(value)}\n`).join('');

export function parquet(rows, options = {}) {
  const columnData = Object.keys(rows[0]).map((name) => ({ name, data: rows.map((value) => value[name]) }));
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }));
}

/** The names that were given to `row`. */
export const namesIn = ({ tasks }) => tasks.map(({ id }) => /test_(\w+)/.exec(id)[1]);

export const LFS_POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 1\n`;

export const problemsIn = ({ rejected }) => rejected.map(({ where, reason }) => `${where}: ${reason}`);

export function assertProblems(dataset, ...patterns) {
  assert.equal(dataset.rejected.length, patterns.length, problemsIn(dataset).join('\n'));
  patterns.forEach((pattern, index) => assert.match(problemsIn(dataset)[index], pattern));
}
