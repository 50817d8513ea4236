import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { TaskFolder } from '../../../src/benchmarks/harbor/folder';
import { tempFolder } from '../../support/folders';

async function copied(folder, path) {
  const files = await new TaskFolder(folder).copy(path, '/to');
  return Object.fromEntries([...files].map(([to, { kind, content }]) => [to, `${kind} ${content}`]));
}

describe("Copying a task's files", () => {
  it('repairs the mode and line endings of scripts, and never of patches or data', async () => {
    const folder = tempFolder({
      'tests/test.sh': 'a\r\nb\r\n',
      'tests/deep/tool': '#!/bin/sh\r\n',
      'tests/embeds.sh': 'cat <<E\n+a\r\nE\n',
      'tests/fix.patch': '#!\r\n+a\r\n',
      'tests/data.csv': 'a\r\n',
    });
    assert.deepEqual(await copied(folder, 'tests'), {
      '/to/test.sh': 'executable a\nb\n',
      '/to/deep/tool': 'executable #!/bin/sh\n',
      '/to/embeds.sh': 'executable cat <<E\n+a\r\nE\n',
      '/to/fix.patch': 'file #!\r\n+a\r\n',
      '/to/data.csv': 'file a\r\n',
    });
  });

  it('follows a link inside the task', async () => {
    const folder = tempFolder({ 'tests/a': 'a', 'common/b': 'b' });
    symlinkSync(join(folder, 'common'), join(folder, 'tests/linked'), 'junction');
    assert.deepEqual(await copied(folder, 'tests'), { '/to/a': 'file a', '/to/linked/b': 'file b' });
  });

  it('refuses a link out of the task, and one that loops', async () => {
    const folder = tempFolder({ 'tests/a': '', 'solution/a': '' });
    symlinkSync(tempFolder({ private: 'x' }), join(folder, 'tests/out'), 'junction');
    symlinkSync(join(folder, 'solution'), join(folder, 'solution/self'), 'junction');

    await assert.rejects(copied(folder, 'tests'), {
      code: 'malformed-task',
      message: /tests\/out leads outside/,
    });
    await assert.rejects(new TaskFolder(folder).read('tests/out/private'), { code: 'malformed-task' });
    await assert.rejects(copied(folder, 'solution'), { code: 'malformed-task', message: /never ends/ });
  });
});
