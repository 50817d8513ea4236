// A process that starts a scratch sandbox and one from its snapshot, and ends without removing them.
import { quietJob } from '../../src/model/job';
import { connectEngine } from '../../src/sandbox/docker/engine';
import { BUSYBOX } from './engines';

const [endpoint, store] = process.argv.slice(2);
connectEngine({ endpoint, store }).then(async (engine) => {
  const snapshotOf = await engine.start(BUSYBOX, {}, quietJob());
  await engine.start(BUSYBOX, { snapshotOf }, quietJob());
});
