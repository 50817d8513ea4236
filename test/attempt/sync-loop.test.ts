import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { SyncLoop } from '../../src/attempt/sync-loop';

const STEP_MS = 50;

/** Moves the made-up clock on. */
async function pass(seconds) {
  for (let ms = 0; ms < seconds * 1000; ms += STEP_MS) {
    mock.timers.tick(STEP_MS);
    await setImmediate();
  }
}

/** A loop whose syncs take `state.costMs` on that clock, and whose pushes suffice but for the path `new`. */
function looping(costMs) {
  const state = { costMs, hasChanged: false, syncs: 0, sent: [] };
  const sync = async () => {
    state.syncs++;
    await new Promise((resolve) => setTimeout(resolve, state.costMs));
    return state.hasChanged;
  };
  const send = async (paths) => {
    state.sent.push(paths);
    return !paths.includes('new');
  };
  const syncsIn = async (seconds) => {
    const before = state.syncs;
    await pass(seconds);
    return state.syncs - before;
  };
  return { loop: new SyncLoop(sync, send), state, syncsIn };
}

describe('polling', () => {
  beforeEach(() => mock.timers.enable({ apis: ['setTimeout', 'Date'] }));
  afterEach(() => mock.timers.reset());

  for (const costMs of [100, 1000]) {
    it(`takes under a hundredth of the time after 30 quiet seconds, when a sync takes ${costMs} ms`, async () => {
      const { syncsIn } = looping(costMs);
      assert.ok((await syncsIn(30)) >= 6);
      const syncs = await syncsIn(600);
      assert.ok(syncs >= 2 && syncs * costMs < 6000, `${syncs} syncs`);
    });
  }

  it('wakes at output, and stays awake while output goes on', async () => {
    const { loop, syncsIn } = looping(1000);
    await pass(40);
    assert.equal(await syncsIn(10), 0);
    let syncs = 0;
    for (let turn = 0; turn < 120; turn++) {
      loop.noteActivity();
      syncs += await syncsIn(0.5);
      if (turn === 6) assert.equal(syncs, 1);
    }
    assert.ok(syncs >= 14, `${syncs} syncs`);
  });

  it('wakes when a poll finds a change', async () => {
    const { state, syncsIn } = looping(100);
    await pass(400);
    state.hasChanged = true;
    await pass(31);
    state.hasChanged = false;
    assert.ok((await syncsIn(10)) >= 8);
  });

  it('is not put off by one slow sync', async () => {
    const { loop, state, syncsIn } = looping(100);
    await pass(5);
    state.costMs = 20_000;
    await pass(2);
    state.costMs = 100;
    await pass(20);
    loop.noteActivity();
    assert.ok((await syncsIn(5)) >= 4);
  });

  it('pushes saves together while a sync is under way, and syncs only if a push asks for it', async () => {
    const { loop, state, syncsIn } = looping(5000);
    await pass(2);
    const done = [];
    for (const path of ['a', 'b', 'a']) void loop.push(path).then(() => done.push(path));
    await pass(0.2);
    assert.deepEqual([state.sent, done, state.syncs], [[['a', 'b']], ['a', 'b', 'a'], 1]);

    void loop.push('new').then(() => done.push('new'));
    assert.deepEqual([await syncsIn(6), done.at(-1)], [1, 'a']);
    await pass(4);
    assert.equal(done.at(-1), 'new');
  });

  it('does nothing once stopped', async () => {
    const { loop, state, syncsIn } = looping(100);
    void loop.stop();
    void loop.push('a');
    assert.deepEqual([await syncsIn(40), state.sent], [0, []]);
  });
});
