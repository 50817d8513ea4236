import assert from 'node:assert/strict';
import { join } from 'node:path';
import { idOf, jsonl, row } from '../datasets/rows';
import { commandLine } from '../support/command';
import { tempFolder } from '../support/folders';

describe('benchside tasks on a large source', () => {
  const { run } = commandLine({ HF_HUB_OFFLINE: '1' });
  const names = Array.from({ length: 1200 }, (_, index) => `n${index}`);
  const folder = tempFolder({
    many: jsonl(...names.map((name) => row(name))) + '{}\n'.repeat(5000),
    bad: '{}',
  });

  it('prints one JSON document, with the first rejections and a count of the others', async () => {
    const { stdout } = await run(['tasks', join(folder, 'many'), '--json']);
    const { tasks, rejected } = JSON.parse(stdout);
    assert.equal(stdout, `${JSON.stringify({ tasks, rejected }, null, 2)}\n`);
    assert.deepEqual(
      tasks.map(({ id }) => id),
      names.map(idOf),
    );
    assert.deepEqual([rejected.length, rejected.at(-1).reason], [1001, '4000 more could not be read.']);
    assert.deepEqual(JSON.parse((await run(['--json', 'tasks', join(folder, 'bad')])).stdout).tasks, []);
  });

  it('aligns the columns throughout, and does not flood the terminal', async () => {
    const { stdout, stderr } = await run(['tasks', join(folder, 'many')]);
    const columns = stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.indexOf('featurebench'));
    assert.deepEqual(
      columns,
      names.map(() => idOf('n1199').length + 2),
    );
    assert.equal(stderr.match(/^warning:/gm).length, 21);
    assert.match(stderr, /4980 more could not be read/);
  });
});
