import assert from 'node:assert/strict';
import { harbor } from '../../src/benchmarks/harbor/benchmark';
import { quietJob } from '../../src/model/job';
import { BASE_IMAGE, BUSYBOX_IMAGE, ensureBaseImage, ensureBusyboxImage } from '../rig/images';
import { sh, testEngine } from '../support/sandbox';
import {
  GOLD,
  harborTask,
  newFile,
  ON_BASE,
  patchOf,
  rewardIf,
  scoreFolder,
  script,
  VARIANTS,
} from '../tasks/harbor';

describe('A Harbor task on an engine', () => {
  let engine;
  const score = async (files, candidate = patchOf(''), job = quietJob()) =>
    (await scoreFolder(engine, harborTask(files), candidate, {}, job)).score;
  const open = async (files) => {
    const task = await harbor.readFolder(harborTask(files));
    const work = await engine.start(task.environment, { attempt: 'attempt' }, quietJob());
    return { task, work, workplace: await harbor.prepare(task, work, quietJob()) };
  };

  before(async function () {
    this.timeout(10 * 60_000);
    await ensureBaseImage();
    await ensureBusyboxImage();
    engine = await testEngine();
  });
  afterEach(() => engine.discard('attempt'));
  after(() => engine.clean([]));

  it('verifies what gold did to the machine, even when its script fails', async () => {
    const { outcome, reward, warnings } = await score(VARIANTS.shared, GOLD);
    assert.deepEqual([outcome, reward], ['resolved', 1]);
    assert.deepEqual(warnings, [
      { code: 'solution-failed', message: 'solution/solve.sh exited with status 3.' },
    ]);
  });

  it('gives a shared verifier a copy of the work container, without a reward planted there', async () => {
    const files = {
      ...VARIANTS.shared,
      'tests/test.sh': rewardIf('[ -f /etc/state ]', 'grep -q mine seed.txt'),
    };
    const { work } = await open(files);
    await sh(
      work,
      `touch /etc/state; echo mine >seed.txt; echo '{"reward": 0.5}' >/logs/verifier/reward.json`,
    );

    assert.equal((await score(files, { ...patchOf(''), work })).reward, 1);
    await sh(work, '[ ! -e /tests ] && [ ! -e /solution ] && [ ! -e /logs/verifier/reward.txt ]');
  });

  it('builds a Dockerfile, patches as the agent, verifies as root and prefers reward.json', async () => {
    assert.equal((await score(VARIANTS.dockerfile, patchOf(newFile('answer', '42')))).outcome, 'resolved');
  });

  it('gives a separate verifier the artifacts and what hooks collect, and nothing else', async () => {
    assert.equal((await score(VARIANTS.separate, GOLD)).outcome, 'resolved');
  });

  it('runs collect hooks on a copy of the work container', async () => {
    const { work } = await open(VARIANTS.separate);
    await sh(work, 'echo 42 >answer; mkdir out; touch out/kept');

    assert.equal((await score(VARIANTS.separate, { ...patchOf(''), work })).outcome, 'resolved');
    assert.equal(await sh(work, 'ls /logs/artifacts'), '');
  });

  it("builds a verifier's own image, and gives it the work container's artifacts", async () => {
    const { work } = await open(VARIANTS.verifierImage);
    await sh(work, 'echo 42 >/logs/artifacts/answer');
    assert.equal((await score(VARIANTS.verifierImage, { ...patchOf(''), work })).outcome, 'resolved');
  });

  it('patches an image that has neither Git nor Bash, keeping owners and modes', async () => {
    const files = {
      'task.toml': '[agent]\nuser = 1234',
      'environment/Dockerfile': `FROM ${BUSYBOX_IMAGE}\nWORKDIR /app
        RUN echo old >kept && chown 77:77 kept && chmod 640 kept && mkdir swap && echo x >swap/gone`,
      'tests/test.sh': rewardIf(
        '[ "$(cat kept) $(stat -c "%u %a" kept)" = "new 77 640" ]',
        '[ "$(stat -c %u "a b")" = 1234 ] && [ "$(stat -c %u "a b/-c")" = 1234 ]',
        'grep -q file swap',
      ).replaceAll('\n', '\r\n'),
    };
    const patch = [
      'diff --git a/kept b/kept\n--- a/kept\n+++ b/kept\n@@ -1 +1 @@\n-old\n+new\n',
      newFile('a b/-c', 'x'),
      newFile('swap', 'file'),
      'diff --git a/swap/gone b/swap/gone\ndeleted file mode 100644\n--- a/swap/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n',
    ];
    assert.equal((await score(files, patchOf(patch.join('')))).outcome, 'resolved');
  });

  it('names the clash when a patch does not apply', async () => {
    const { outcome, warnings, misfits } = await score(
      VARIANTS.shared,
      patchOf(newFile('seed.txt', 'again')),
    );
    assert.equal(outcome, 'patch-failed');
    assert.match(warnings[0].message, /seed.txt: already exists/);
    assert.deepEqual(
      misfits.map(({ path }) => path),
      ['seed.txt'],
    );
  });

  it('runs the tests on text that holds no diff, and calls it no patch unless they reward it', async () => {
    const comment = patchOf('# No patch generated\n');
    const unrewarded = await score({ 'tests/test.sh': rewardIf('false') }, comment);
    assert.deepEqual([unrewarded.outcome, unrewarded.reward], ['empty-patch', 0]);
    assert.equal((await score({}, comment)).outcome, 'resolved');
  });

  it('reads per-test results from pytest, beside a partial reward', async () => {
    const { outcome, reward, failToPass, tests } = await score(
      {
        'tests/test_state.py': 'def test_good(): pass\ndef test_bad(): assert 1 == 2\n',
        'tests/test.sh': script('pytest -rA /tests/test_state.py', 'echo 0.5 >/logs/verifier/reward.txt'),
      },
      patchOf(newFile('x', 'x')),
    );
    assert.deepEqual([outcome, reward], ['unresolved', 0.5]);
    assert.deepEqual(failToPass, {
      passed: ['tests/test_state.py::test_good'],
      failed: ['tests/test_state.py::test_bad'],
    });
    assert.match(tests.find(({ status }) => status === 'failed').message, /assert 1 == 2/);
  });

  it('reports a timeout as one, whatever reward was written before it', async () => {
    const { outcome, resolved, reward } = await score({
      'task.toml': `${ON_BASE}[verifier]\ntimeout_sec = 1`,
      'tests/test.sh': script('echo 1 >/logs/verifier/reward.txt', 'sleep 600'),
    });
    assert.deepEqual([outcome, resolved, reward], ['timeout', false, undefined]);
  });

  it('streams output live, and leaves no container when cancelled', async () => {
    const controller = new AbortController();
    const output = (text) => text.includes('started') && controller.abort();
    const job = quietJob({ signal: controller.signal, output });

    await assert.rejects(score({ 'tests/test.sh': script('echo started', 'sleep 600') }, patchOf(''), job), {
      name: 'AbortError',
    });
    assert.deepEqual((await engine.clean([])).containers, []);
  });

  it('makes a missing reward an error that quotes the output', async () => {
    await assert.rejects(score({ 'tests/test.sh': 'echo "uv: not found" >&2\n' }), {
      code: 'no-reward',
      details: ['uv: not found'],
    });
  });

  it('keeps both ends of a very long log', async () => {
    const test = script('echo first; yes | head -c 9000000; echo last', 'echo 0 >/logs/verifier/reward.txt');
    const { score, logs } = await scoreFolder(engine, harborTask({ 'tests/test.sh': test }), patchOf(''));
    const { text } = logs.find(({ name }) => name === 'test-stdout.txt');
    assert.equal(score.outcome, 'empty-patch');
    assert.ok(
      text.startsWith('first\n') && text.includes('[1000011 bytes left out]') && text.endsWith('last\n'),
    );
  });

  it('retries a health check, and gives up with its output', async () => {
    const check = 'command = "echo >>/tries; wc -l </tries; false"\ninterval_sec = 0.01\nretries = 2';
    await assert.rejects(open({ 'task.toml': `${ON_BASE}[environment.healthcheck]\n${check}` }), {
      code: 'unhealthy-container',
      details: ['2'],
    });
  });

  it("works in /app when the image names no folder, with mounts and the host's variables", async () => {
    const { task, work, workplace } = await open({
      'task.toml': `[environment.env]\nWORD = "\${BENCHSIDE_UNSET:-it's $(fine)}"\n[agent]\nuser = "nobody"`,
      'environment/docker-compose.yaml': `services: { main: { image: ${BASE_IMAGE}, volumes: ["./data:/data"] } }`,
      'environment/data/input': 'given\n',
      'solution/solve.sh': script('cp /data/input /app/output'),
    });
    await (await harbor.gold(task)).run(work, quietJob());

    assert.equal(workplace.root, '/app');
    assert.equal(
      await sh(work, `${workplace.activation}\necho "$WORD"; cat /app/output`),
      "it's $(fine)\ngiven\n",
    );
  });
});
