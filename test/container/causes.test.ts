import assert from 'node:assert/strict';
import { quietJob } from '../../src/model/job';
import { ranOutOfMemory } from '../../src/sandbox/memory';
import { causesOf, listed, told } from '../reports/project';
import { ensureBaseImage, ensureBusyboxImage } from '../rig/images';
import { BUSYBOX } from '../sandbox/engines';
import { BASE, sh, testEngine } from '../support/sandbox';

const { signal } = new AbortController();

describe('real deaths in a container', () => {
  let engine;
  before(async () => {
    await Promise.all([
      ensureBaseImage(process.env.DOCKER_HOST),
      ensureBusyboxImage(process.env.DOCKER_HOST),
    ]);
    engine = await testEngine();
  });

  const sandboxes = [];
  async function start(environment) {
    sandboxes.push(await engine.start(environment, {}, quietJob()));
    return sandboxes.at(-1);
  }
  after(() => Promise.all(sandboxes.map((sandbox) => sandbox.remove())));

  describe('asking the kernel', () => {
    it('tells a kill for memory from any other kill, with BusyBox alone', async () => {
      const sandbox = await start({ ...BUSYBOX, memoryMb: 32 });
      assert.equal((await sandbox.exec(['sh', '-c', 'sh -c "kill -9 \\$\\$"; exit'])).exitCode, 137);
      assert.equal(await ranOutOfMemory(sandbox, signal), false);
      await sandbox.exec(['sh', '-c', 'dd if=/dev/zero of=/dev/null bs=256M count=1; exit']);
      assert.equal(await ranOutOfMemory(sandbox, signal), true);
    });

    it('says no for a container that is gone, but still rejects on an abort', async () => {
      const sandbox = await start(BUSYBOX);
      await assert.rejects(ranOutOfMemory(sandbox, AbortSignal.abort()), { name: 'AbortError' });
      await sandbox.remove();
      assert.equal(await ranOutOfMemory(sandbox, signal), false);
    });
  });

  describe('the cause', () => {
    const TESTS = `import ctypes, os, unittest
class T(unittest.TestCase):
    def test_a(self): pass
    def test_b(self):
        exec(os.environ['DEATH'])
    def test_c(self): pass
`;
    const SEGFAULT = 'ctypes.string_at(0)';
    const PYTEST = 'python3 -m pytest -rA test_it.py';
    const UNITTEST = 'python3 -m unittest -v test_it';
    let sandbox;
    before(async () => {
      sandbox = await start({ ...BASE, memoryMb: 128 });
      await sh(sandbox, 'mkdir /workspace; cat >/workspace/test_it.py', { stdin: Buffer.from(TESTS) });
    });

    async function causesAfter(shell, command, DEATH, run = async () => ({})) {
      const script = `exec 2>&1; set -x; : '>>>>> Start Test Output'\n${command}\n: '>>>>> End Test Output'`;
      const { stdout } = await sandbox.exec([shell, '-c', script], { cwd: '/workspace', env: { DEATH } });
      const id = command === UNITTEST ? 'test_b (test_it.T)' : 'test_it.py::T::test_b';
      const options = { files: { 'test_it.py': TESTS }, ...(await run()) };
      return told(await causesOf(stdout.toString(), [listed(id, 'missing')], options));
    }

    for (const [shell, command, death, expected] of [
      ['bash', PYTEST, SEGFAULT, 'crashed in test_b: Fatal Python error: Segmentation fault (test_it.py:5)'],
      ['bash', UNITTEST, SEGFAULT, 'crashed in test_it.T.test_b: Segmentation fault (test_it.py:4)'],
      ['sh', UNITTEST, 'os.abort()', 'crashed in test_it.T.test_b: Aborted (test_it.py:4)'],
      [
        'bash',
        `${PYTEST} -v`,
        'os._exit(0)',
        'broke off in test_it.py::T::test_b, and printed no reason (test_it.py:4)',
      ],
    ]) {
      it(`of ${death} under ${shell} and ${command} is a crash`, async () => {
        assert.deepEqual(await causesAfter(shell, command, death), [`crash: The test run ${expected}.`]);
      });
    }

    it('of a kill for memory is likely by the log, and certain by the kernel', async () => {
      const hog = "b'x' * 2**30";
      assert.deepEqual(await causesAfter('bash', PYTEST, hog), [
        'out-of-memory: The test run was killed in test_it.py, most likely for lack of memory.',
      ]);
      const asked = async () => ({ outOfMemory: await ranOutOfMemory(sandbox, signal) });
      assert.deepEqual(await causesAfter('bash', UNITTEST, hog, asked), [
        'out-of-memory: The container ran out of memory in test_it.T.test_b, and a process was killed (test_it.py:4).',
      ]);
    });
  });
});
