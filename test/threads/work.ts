// Work for offload.test.ts, which also bundles this file as the script of its threads.
import { isMainThread } from 'node:worker_threads';
import { BenchError } from '../../src/model/errors';
import { serve } from '../../src/threads/serve';

export const WORK = {
  echo: (value) => ({ value, isMainThread }),
  ask: (_, { first, second }) => Promise.all([first('a'), second('b', 'c')]),
  refuse() {
    throw new BenchError('no-verdict', 'There is none.', { remedy: 'Try again.', details: ['why'] });
  },
  crash() {
    throw new TypeError('broken');
  },
  async spin(_, onStart) {
    await onStart();
    for (;;);
  },
};

if (!isMainThread) void serve(Object.entries(WORK).map(([id, work]) => ({ id, work })));
