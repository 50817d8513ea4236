import assert from 'node:assert/strict';
import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Store } from '../../src/attempt/store';
import { WorkContainer } from '../../src/attempt/work-container';
import { attemptOpener, plainTask, REPOSITORY } from '../support/attempts';
import { sh } from '../support/sandbox';

const FILES = `${REPOSITORY}RUN for name in undone both mode gone large other; do echo base >$name; done \\
 && ln -s /etc out && ln -s src in && ln other twin && mkdir .vscode && touch .vscode/x \\
 && git init -q nested && echo n >nested/n
`;

describe('opening and saving', () => {
  const open = attemptOpener();
  let bench;
  before(async () => (bench = await open(plainTask({ dockerfile: FILES }))));

  const save = (files) => {
    bench.write(files);
    return bench.work.push(Object.keys(files), bench.job);
  };
  /** With no sync. */
  const inside = (text) => sh(bench.work.sandbox, text);

  it('opens with the files that a sync would bring, and leaves a sync nothing to do', async () => {
    const at = (path) => join(bench.attempt.folder, path);
    assert.deepEqual(['in/a.py', 'twin', 'nested/n'].map(bench.text), ['A = 1\n', 'base\n', 'n\n']);
    assert.ok(!lstatSync(at('out'), { throwIfNoEntry: false }) && !existsSync(at('.vscode')));
    assert.match(bench.warnings[0].message, /out \(it links out of the repository\)/);
    assert.deepEqual(await bench.work.sync(bench.job), { pulled: [], pushed: [], conflicts: [] });
    assert.deepEqual(await bench.submitted(), []);
  });

  it('sends only the saved file, and removes its bytecode', async () => {
    await inside('cd src; python3 -m compileall -q --invalidation-mode unchecked-hash a.py');
    bench.write({ other: 'not saved\n' });
    assert.ok(await save({ 'src/a.py': 'A = 2\n' }));
    assert.equal(await inside('cat other; cd src; python3 -c "import a; print(a.A)"'), 'base\n2\n');
  });

  it('keeps the undoing of a save, when another process syncs next', async () => {
    assert.ok(await save({ undone: 'edit\n' }));
    bench.write({ undone: 'base\n' });
    const attempt = await (await Store.open(bench.store.home)).require(bench.attempt.id);
    await (await WorkContainer.find(bench.engine, attempt)).sync(bench.job);
    assert.deepEqual([bench.text('undone'), await inside('cat undone')], ['base\n', 'base\n']);
  });

  it('leaves what the container has changed too for a sync, which keeps both', async () => {
    await inside('echo theirs >both; chmod +x mode');
    assert.equal(await save({ both: 'mine\n', mode: 'mine\n' }), false);
    assert.equal(await inside('cat both mode'), 'theirs\nbase\n');
    const { conflicts } = await bench.work.sync(bench.job);
    assert.deepEqual(
      conflicts.map(({ keptAt }) => readFileSync(keptAt, 'utf8')),
      ['theirs\n', 'base\n'],
    );
  });

  it('leaves new, deleted and very large files for a sync', async () => {
    rmSync(join(bench.attempt.folder, 'gone'));
    assert.equal(await bench.work.push(['gone'], bench.job), false);
    assert.equal(await save({ 'ignored.log': '' }), false);
    assert.equal(await save({ large: Buffer.alloc(17 * 2 ** 20) }), false);
    assert.equal(await inside('cat gone large; test ! -e ignored.log'), 'base\nbase\n');
  });

  it('sends nothing from a mirror that has been deleted', async () => {
    rmSync(bench.attempt.folder, { recursive: true });
    await assert.rejects(save({ other: 'saved afterwards' }), { code: 'mirror-missing' });
  });
});
