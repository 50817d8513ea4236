import assert from 'node:assert/strict';
import fc from 'fast-check';
import { pushEdits } from '../../src/attempt/mirror/push';
import { scanBoth } from '../../src/attempt/mirror/survey';
import { syncSides } from '../../src/attempt/mirror/sync';

const PATHS = ['a.txt', 'b.txt', 'deep/c.txt'];
const edit = fc.record({
  side: fc.constantFrom('host', 'container'),
  path: fc.constantFrom(...PATHS),
  deletes: fc.constantFrom(false, false, false, true),
});
/** What happens before each call that a sync makes on a side: some edits, and now and then a crash. */
const moment = fc.record({
  edits: fc.array(edit, { maxLength: 2 }),
  crashes: fc.integer({ min: 0, max: 14 }).map((n) => n === 14),
});

/**
 * No interleaving of edits, pushes, syncs and crashes loses content: whatever was written is, in the end, on both sides,
 * kept as a conflict, or was replaced by someone who had it before them.
 *
 * `makeSides` gives `{host, container}`, each `{side, put(path, text | undefined)}`; `put` returns the old text.
 */
export function assertSyncLosesNothing(makeSides, { numRuns, moments }) {
  const property = fc.asyncProperty(
    fc.array(moment, { minLength: moments, maxLength: moments }),
    async (script) => {
      const sides = await makeSides();
      const pending = [...script];
      const owed = new Set();
      const kept = [];
      let written = 0;
      let turn = Promise.resolve();

      const interfere = async () => {
        const { edits = [], crashes } = pending.shift() ?? {};
        for (const { side, path, deletes } of edits) {
          // All of one length, so that size gives no edit away.
          const text = deletes ? undefined : `edit ${String(written++).padStart(4, '0')}`;
          owed.delete(await sides[side].put(path, text));
          if (text) owed.add(text);
        }
        if (crashes) throw new Error('crash');
      };
      const interfered = (side) => {
        const call = (method) => (argument) => {
          const result = turn.then(interfere).then(() => side[method](argument));
          turn = result.catch(() => undefined);
          return result;
        };
        return { scan: call('scan'), read: call('read'), write: call('write') };
      };
      const ends = {
        host: interfered(sides.host.side),
        container: interfered(sides.container.side),
        keep: async (_, { content }) => void kept.push(content.toString()),
      };

      let agreements = new Map();
      for (let isLast = false; !isLast;) {
        isLast = pending.length === 0;
        try {
          const scans = await scanBoth(ends, agreements);
          // As a save does, between a poll's scans and its turn at the lock.
          const { pushed } = await pushEdits(ends, agreements, PATHS.slice(pending.length % 4));
          agreements = new Map([...agreements, ...[...pushed].map(([path, version]) => [path, { version }])]);
          ({ agreements } = await syncSides(ends, agreements, scans));
        } catch (error) {
          if (error.message !== 'crash') throw error;
          await turn;
        }
      }

      const texts = async ({ side }) => {
        const files = await side.read(PATHS);
        return Object.fromEntries([...files].map(([path, { content }]) => [path, content.toString()]));
      };
      const final = await texts(sides.host);
      assert.deepEqual(await texts(sides.container), final);
      const surviving = [...Object.values(final), ...kept];
      assert.deepEqual(
        [...owed].filter((text) => !surviving.includes(text)),
        [],
      );
    },
  );
  return fc.assert(property, { seed: 20261225, numRuns, endOnFailure: true });
}
