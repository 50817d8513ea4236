import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { coalesce } from '../../src/attempt/coalesce';
import { withLock } from '../../src/attempt/lock';
import { Store } from '../../src/attempt/store';
import { tempFolder } from '../support/folders';

const record = (task) => JSON.stringify({ task, createdAt: '2026-01-01T00:00:00Z', mirrorName: 'repo' });

describe('the store', () => {
  it('carries a format version from the start', async () => {
    const { home } = await Store.open(tempFolder());
    assert.equal(JSON.parse(readFileSync(join(home, 'store.json'), 'utf8')).format, 1);
  });

  it('leaves a newer format untouched, and says to update', async () => {
    const stored = '{"format":99,"id":"x"}';
    const home = tempFolder({ 'store.json': stored });
    await assert.rejects(Store.open(home), { code: 'newer-store', remedy: /Update/ });
    assert.equal(readFileSync(join(home, 'store.json'), 'utf8'), stored);
  });

  it('lists the other attempts when one is damaged', async () => {
    const store = await Store.open(
      tempFolder({ 'attempts/good/attempt.json': record('t'), 'attempts/bad/attempt.json': '{' }),
    );
    const warnings = [];
    const attempts = await store.attempts(({ code }) => warnings.push(code));
    assert.deepEqual([attempts.map(({ id }) => id), warnings], [['good'], ['damaged-attempt']]);
  });

  it('finds an attempt by id or by its folder, but never by a path inside that', async () => {
    const store = await Store.open(
      tempFolder({ 'attempts/one/attempt.json': record('t'), 'workspaces/one/repo/src/a.py': '' }),
    );
    for (const reference of ['one', join(store.home, 'workspaces/one/repo')]) {
      assert.equal((await store.require(reference)).id, 'one');
    }
    for (const reference of [
      '../attempts/one',
      join(store.home, 'workspaces/one/repo/src'),
      join(store.home, 'workspaces/one/repo/typo'),
    ]) {
      await assert.rejects(store.require(reference), { code: 'unknown-attempt' });
    }
  });

  it('makes readable ids that are safe as folder names', async () => {
    const store = await Store.open(tempFolder());
    assert.match(
      await store.claimId('pypa__packaging.013f3b03.test_metadata.e00b5801.lv1'),
      /^packaging-test-metadata-lv1-\w{4}$/,
    );
    assert.match(await store.claimId('../任务'), /^task-\w{4}$/);
  });
});

describe('taking turns', () => {
  it('lets one holder of a lock work at a time', async () => {
    const path = join(tempFolder(), 'thing');
    const events = [];
    const work = async () => {
      events.push('in');
      await delay(30);
      events.push('out');
    };
    await Promise.all([withLock(path, work), withLock(path, work)]);
    assert.deepEqual(events, ['in', 'out', 'in', 'out']);
  });

  it('gives calls made during a run one later run between them', async () => {
    let runs = 0;
    const later = [];
    const call = coalesce(async () => {
      if (++runs === 1) later.push(call(), call());
    });
    await call();
    await Promise.all(later);
    assert.equal(runs, 2);
  });
});
