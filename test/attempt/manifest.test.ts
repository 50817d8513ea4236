import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Attempt } from '../../src/attempt/attempt';
import { readManifest, recordPushes, recordOutcome, writeManifest } from '../../src/attempt/mirror/manifest';
import { tempFolder } from '../support/folders';

/** One attempt with a manifest of this many files, as two processes see it. */
async function stored(count = 2) {
  const home = tempFolder();
  const [attempt, elsewhere] = [0, 1].map(() => new Attempt(home, 'id', { mirrorName: 'repo' }));
  mkdirSync(attempt.paths.records, { recursive: true });
  const agreements = new Map(Array.from({ length: count }, (_, n) => [`f${n}`, { version: '100644 old' }]));
  const manifest = { container: 'c', owner: '0:0', unsubmitted: ['é'], agreements, skipped: new Map() };
  await writeManifest(attempt, manifest);
  return { attempt, elsewhere, manifest, file: attempt.file('manifest.json') };
}

const versions = async (attempt) =>
  [...(await readManifest(attempt)).agreements.values()].map(({ version }) => version.split(' ')[1]);

describe('the manifest', () => {
  for (const count of [0, 4001]) {
    it(`comes back whole with ${count} files`, async () => {
      const { elsewhere, manifest } = await stored(count);
      assert.deepEqual(await readManifest(elsewhere), manifest);
    });
  }

  it('shows pushes to every process without being rewritten, until a sync takes them in', async () => {
    const { attempt, elsewhere, file } = await stored();
    const written = readFileSync(file);
    await recordPushes(attempt, new Map([['f0', '100644 one']]));
    assert.deepEqual(await versions(elsewhere), ['one', 'old']);
    await recordPushes(elsewhere, new Map([['f1', '100644 two']]));
    assert.deepEqual([await versions(attempt), readFileSync(file)], [['one', 'two'], written]);

    const before = await readManifest(attempt);
    await recordOutcome(attempt, before, before);
    assert.deepEqual(
      [await versions(elsewhere), existsSync(attempt.file('pushes.json'))],
      [['one', 'two'], false],
    );
  });

  it('drops pushes once a release that knows nothing of them has synced', async () => {
    const { attempt, file } = await stored();
    await recordPushes(attempt, new Map([['f0', '100644 one']]));
    writeFileSync(file, readFileSync(file, 'utf8').replace('100644 old', '100644 new'));
    assert.deepEqual(await versions(attempt), ['new', 'old']);
  });

  it('names itself when it is damaged', async () => {
    const { attempt, file } = await stored();
    writeFileSync(file, '{"agreements":[');
    await assert.rejects(readManifest(attempt), { code: 'damaged-store', message: /manifest\.json/ });
  });
});
