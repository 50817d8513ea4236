import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { scanBoth } from '../../src/attempt/mirror/survey';
import { syncSides } from '../../src/attempt/mirror/sync';
import { hostFolder } from '../support/host-folder';
import { assertSyncLosesNothing } from '../support/sync-property';

/** Two folders that start in step. test/container/mirror.test.ts has a container at one end. */
async function pair(files) {
  const [host, container] = [hostFolder(), hostFolder(files)];
  const kept = {};
  const ends = {
    host: host.side,
    container: container.side,
    keep: async (path, { content }) => void (kept[path] = String(content)),
  };
  let agreements = new Map();
  const sync = async (replaced = {}, scans) => {
    const result = await syncSides({ ...ends, ...replaced }, agreements, scans);
    ({ agreements } = result);
    return result;
  };
  await sync();
  return { host, container, kept, sync };
}

/** The side, with some of its methods replaced. */
const altered = (side, methods) => Object.assign(Object.create(side), methods);

describe('sync', () => {
  it('loses no content, however edits on both sides interleave with it', () =>
    assertSyncLosesNothing(() => ({ host: hostFolder(), container: hostFolder() }), {
      numRuns: 150,
      moments: 24,
    }));

  it("keeps the container's side of a conflict, and leaves the mirror's in place", async () => {
    const { host, container, kept, sync } = await pair({ a: 'base' });
    host.put('a', 'mine');
    container.put('a', 'theirs');
    await sync();
    assert.deepEqual([host.text('a'), container.text('a'), kept], ['mine', 'mine', { a: 'theirs' }]);
  });

  it('lets an edit outlive a deletion on the other side', async () => {
    const { host, container, sync } = await pair({ a: 'base', b: 'base' });
    host.put('a', undefined);
    container.put('a', 'edited');
    host.put('b', 'edited');
    container.put('b', undefined);
    await sync();
    assert.deepEqual([host.text('a'), container.text('b')], ['edited', 'edited']);
  });

  it('deletes nothing when a scan fails, or comes back empty', async () => {
    const { host, container, sync } = await pair({ a: 'base' });
    await assert.rejects(
      sync({ container: altered(container.side, { scan: () => Promise.reject(new Error('no')) }) }),
    );
    await sync({ container: altered(container.side, { scan: async () => new Map() }) });
    assert.equal(host.text('a'), 'base');
  });

  it('follows a file that becomes a folder, and back', async () => {
    const { host, container, sync } = await pair({ a: 'file' });
    container.put('a', undefined);
    container.put('a/b', 'inside');
    await sync();
    assert.equal(host.text('a/b'), 'inside');
    rmSync(join(container.root, 'a'), { recursive: true });
    container.put('a', 'file again');
    await sync();
    assert.equal(host.text('a'), 'file again');
  });

  it('remembers a file that was synced after its scans, so that the next edit is no conflict', async () => {
    const { host, container, kept, sync } = await pair({});
    const scans = await scanBoth({ host: host.side, container: container.side }, new Map());
    host.put('new', 'one');
    await sync();
    await sync({}, scans);
    host.put('new', 'two');
    await sync();
    assert.deepEqual([container.text('new'), kept], ['two', {}]);
  });

  it('reads no file once both sides have settled', async () => {
    const { container, sync } = await pair({ a: 'base' });
    await delay(100);
    await sync();
    const result = await sync({
      container: altered(container.side, { read: () => assert.fail('It read a file.') }),
    });
    assert.deepEqual([result.pulled, result.pushed], [[], []]);
  });

  it('leaves a very large file where it is, and says so', async () => {
    const { host, container, sync } = await pair({});
    container.put('huge', Buffer.alloc(17 * 2 ** 20));
    assert.match((await sync()).skipped.get('huge').reason, /larger than 16 MB/);
    assert.equal(host.text('huge'), undefined);
  });
});
