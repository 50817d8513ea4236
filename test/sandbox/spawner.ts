// A process that is killed while its child in a sandbox has a backlog of input that it will never read,
// and while a job runs on its terminal.
import { once } from 'node:events';
import { connectEngine } from '../../src/sandbox/docker/engine';

const [endpoint, store, id] = process.argv.slice(2);
connectEngine({ endpoint, store }).then(async (engine) => {
  const text = `trap '' HUP TERM; (setsid sleep 7901 &); sleep 7902 & echo ready; wait`;
  const sandbox = await engine.resume(id);
  await sandbox.terminal(['sh', '-c', 'sleep 7903'], { size: { columns: 80, rows: 24 }, onOutput() {} });
  const child = await sandbox.spawn(['sh', '-c', text]);
  child.stdin.write(Buffer.alloc(200_000));
  await once(child.stdout, 'data');
  process.kill(process.pid, 'SIGKILL');
});
