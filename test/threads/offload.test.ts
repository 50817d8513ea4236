import assert from 'node:assert/strict';
import { join } from 'node:path';
import { build } from 'esbuild';
import { offloaded } from '../../src/threads/offload';
import { decodeInTurns, slicesOf } from '../../src/threads/text';
import { tempFolder } from '../support/folders';
import { WORK } from './work';

/** The emoji lies across the end of the first million, both of characters and of bytes. */
const LONG = `${'x'.repeat(999_999)}😀${'é\n'.repeat(700_000)}`;

describe('offloaded work', () => {
  const script = join(tempFolder(), 'worker.js');
  const { signal } = new AbortController();
  const aside = (id, options = { script }) => offloaded(id, WORK[id], options);
  before(() =>
    build({ entryPoints: [join(__dirname, 'work.ts')], outfile: script, bundle: true, platform: 'node' }),
  );

  it('stays in place when it is small, or when there is no script', async () => {
    assert.equal((await aside('echo')(signal, 'short')).isMainThread, true);
    assert.equal((await aside('echo', { script: `${script}.none` })(signal, LONG)).isMainThread, true);
  });

  it('takes large values to a thread and back unchanged', async () => {
    const value = {
      logs: [{ text: 'short' }, { text: LONG }],
      tests: Array.from({ length: 1234 }, (_, id) => ({ id, message: undefined })),
      patch: Buffer.from([0, 255]),
      sources: new Map([['a.py', 'pass']]),
      named: JSON.parse(`{"__proto__": {"text": "${'y'.repeat(30_000)}"}}`),
    };
    assert.deepEqual(await aside('echo')(signal, value), { value, isMainThread: false });
  });

  it('moves for many tests, and for many small logs', async () => {
    for (const value of [Array(10_000).fill('id'), Array(100).fill('x'.repeat(10_000))])
      assert.equal((await aside('echo')(signal, value)).isMainThread, false);
  });

  it('calls the functions among its arguments, and fails with their own errors', async () => {
    const tree = { first: async (word) => word + LONG, second: async (...words) => words };
    assert.deepEqual(await aside('ask')(signal, LONG, tree), [`a${LONG}`, ['b', 'c']]);
    const lost = new Error('The container is gone.');
    const asking = aside('ask')(signal, LONG, { ...tree, second: () => Promise.reject(lost) });
    await assert.rejects(asking, (error) => error === lost);
  });

  it("keeps an error's code and remedy, and tells of a bug", async () => {
    const refusal = { name: 'BenchError', code: 'no-verdict', remedy: 'Try again.', details: ['why'] };
    await assert.rejects(aside('refuse')(signal, LONG), refusal);
    await assert.rejects(aside('crash')(signal, LONG), { name: 'TypeError', message: 'broken' });
    await assert.rejects(aside('unlisted')(signal, LONG), /does not list unlisted/);
  });

  it('is cancelled even when it never yields', async () => {
    const controller = new AbortController();
    const onStart = async () => void setTimeout(() => controller.abort(), 50);
    await assert.rejects(aside('spin')(controller.signal, LONG, onStart), { name: 'AbortError' });
  });
});

describe('a long text', () => {
  it('is encoded and decoded in parts as it would be whole', async () => {
    const bytes = Buffer.concat([...slicesOf(LONG)].map((slice) => Buffer.from(slice)));
    assert.ok(bytes.equals(Buffer.from(LONG)));
    const damaged = Buffer.concat([bytes, Buffer.from([0xff, 0xe2, 0x82])]);
    assert.ok((await decodeInTurns(damaged)) === damaged.toString());
  });
});
