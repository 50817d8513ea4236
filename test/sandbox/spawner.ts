// A process that is killed while its child in a sandbox has a backlog of input that it will never read.
import { once } from 'node:events';
import { connectEngine } from '../../src/sandbox/docker/engine';

const [endpoint, store, id] = process.argv.slice(2);
connectEngine({ endpoint, store }).then(async (engine) => {
  const text = `trap '' HUP TERM; (setsid sleep 7901 &); sleep 7902 & echo ready; wait`;
  const child = await (await engine.resume(id)).spawn(['sh', '-c', text]);
  child.stdin.write(Buffer.alloc(200_000));
  await once(child.stdout, 'data');
  process.kill(process.pid, 'SIGKILL');
});
