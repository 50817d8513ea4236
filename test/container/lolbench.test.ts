import assert from 'node:assert/strict';
import { lolBench } from '../../src/benchmarks/lolbench/benchmark';
import { sampleFolder } from '../../src/datasets/sample';
import { quietJob } from '../../src/model/job';
import { verdictLabel } from '../../src/model/score';
import { ensureSampleBase } from '../rig/images';
import { sh, testEngine } from '../support/sandbox';
import { GOLD, newFile, patchOf, sampleFile, sampleWith, scoreFolder, script } from '../tasks/harbor';

const FLAWED = sampleFile('../flawed.patch');

describe('LoLBench on an engine', () => {
  let engine;

  before(async function () {
    this.timeout(10 * 60_000);
    await ensureSampleBase();
    engine = await testEngine();
  });
  afterEach(() => engine.discard('attempt'));
  after(() => engine.clean([]));

  describe('scoring the sample', () => {
    const score = async (candidate, options?, job?) =>
      (await scoreFolder(engine, sampleFolder(), candidate, options, job)).score;

    it('resolves with gold', async function () {
      this.timeout(10 * 60_000);
      const result = await score(GOLD);
      assert.equal(verdictLabel(result), 'Resolved · F2P 6/6 · P2P 10/10');
      assert.deepEqual([result.reward, result.suite, result.warnings], [1, 'union', []]);
    });

    it('traces the failures of the flawed patch to the module that it missed', async () => {
      let output = '';
      const result = await score(patchOf(FLAWED), {}, quietJob({ output: (text) => (output += text) }));
      const [saves, loads] = result.tests.filter(({ status }) => status === 'failed');

      assert.equal(verdictLabel(result), 'Unresolved · F2P 4/6 · P2P 10/10');
      assert.deepEqual([saves.actual, saves.expected], ["'2-3'", "{'high': '3', 'low': '2'}"]);
      assert.ok(loads.stack.some(({ path }) => path === 'pantry/storage.py'));
      assert.match(output, /2 failed, 6 passed.*10 passed/s);
    });

    it('runs only the suite named', async () => {
      assert.equal(
        verdictLabel(await score(patchOf(FLAWED), { suite: 'aug' })),
        'Resolved · F2P 1/1 · P2P 1/1',
      );
    });

    it('runs the real tests in place of a planted one, and says so', async () => {
      const result = await score(
        patchOf(newFile('tests/test_ranges.py', 'def test_scaling_moves_both_ends(): pass')),
      );
      assert.equal(verdictLabel(result), 'Unresolved · F2P 0/6 · P2P 10/10');
      assert.match(result.warnings[0].message, /overwrite tests\/test_ranges.py/);
    });

    it('tells an empty patch from one that does not apply', async () => {
      assert.equal((await score(patchOf(''))).outcome, 'empty-patch');
      assert.equal((await score(patchOf('# No patch generated\n'))).outcome, 'empty-patch');
      const { outcome, warnings, misfits } = await score(patchOf(newFile('README.md', 'again')));
      assert.equal(outcome, 'patch-failed');
      assert.match(warnings[0].message, /README.md: already exists/);
      assert.deepEqual(
        misfits.map(({ path }) => path),
        ['README.md'],
      );
    });

    it('runs the tests for a patch that only adds a harmless file', async () => {
      const { failToPass, passToPass } = await score(patchOf(newFile('.benchside-no-patch', 'x')));
      assert.deepEqual([failToPass.passed, passToPass.failed, passToPass.passed.length], [[], [], 10]);
    });
  });

  describe('with another runner', () => {
    const withRunner = (lines, files = {}) =>
      sampleWith({ 'tests/private/run_tests.sh': script(...lines), ...files });

    it('makes a runner that dies before the patch an error, and one that dies after it a zero', async () => {
      await assert.rejects(scoreFolder(engine, withRunner(['echo no python; exit 127']), patchOf(FLAWED)), {
        code: 'verifier-failed',
        details: ['no python'],
      });
      const { score } = await scoreFolder(
        engine,
        withRunner(['git apply /in/*', 'exit 137']),
        patchOf(FLAWED),
      );
      assert.deepEqual(
        [score.outcome, score.reward, score.warnings[0].code],
        ['no-results', 0, 'runner-stopped'],
      );
    });

    it("keeps this run's raw output from every kind of runner, even after a timeout", async () => {
      const written = [
        '.build.log',
        '.f2p_report.json',
        '.test.log',
        '_reports/p2p/case.json',
        'pantry/a/target/failsafe-reports/TEST-A.xml',
        'pantry/a/target/surefire-reports/TEST-B.xml',
        'pantry/b/build/test-results/test/TEST-C.xml',
      ];
      const folder = withRunner(
        [
          'echo began; cd /workspace',
          'mkdir -p pantry/old/surefire-reports; touch -d yesterday pantry/old/surefire-reports/TEST-Old.xml',
          `for file in ${written.join(' ')}; do mkdir -p $(dirname $file); echo x >$file; done`,
          'sleep 600',
        ],
        { 'task.toml': sampleFile('task.toml').replace('timeout_sec = 120.0', 'timeout_sec = 3') },
      );
      const { score, logs } = await scoreFolder(engine, folder, GOLD);

      assert.equal(verdictLabel(score), 'Timed out · F2P 0/6 · P2P 0/10');
      assert.deepEqual(
        logs.map(({ name }) => name),
        ['test-stdout.txt', ...written.map((path) => path.replace(/^\./, '')), 'private_run.log'],
      );
      assert.equal(logs.at(-1).text, 'began\n');
    });
  });

  describe('preparing for work', () => {
    const COMMIT = 'git -c user.name=test -c user.email=test@example.com commit -qam';
    const prepared = async (setUp) => {
      const task = await lolBench.readFolder(sampleFolder());
      const work = await engine.start(task.environment, { attempt: 'attempt' }, quietJob());
      const printed = await setUp(work);
      return { work, printed, workplace: await lolBench.prepare(task, work, quietJob()) };
    };

    it('leaves no later object, however it was reachable, and keeps the past', async () => {
      const { work, printed } = await prepared((work) =>
        sh(
          work,
          `set -e; git config user.name test; git config user.email test@example.com; git tag v1
          fix() { git checkout -q --detach v1; echo "$1" >README.md; ${COMMIT} "$1"; git rev-parse HEAD HEAD:README.md; }
          fix branch; git branch later
          fix tag; git tag -am later v2
          fix remote; git update-ref refs/remotes/origin/main HEAD; git remote add origin /none; git remote set-head origin main
          fix kept-pack; git checkout -q main; git repack -adq; git pack-refs --all
          for pack in .git/objects/pack/*.pack; do touch "\${pack%pack}keep"; done
          fix reflog; git checkout -q main
          echo stash >README.md; git stash -q; git rev-parse stash
          echo loose | git hash-object -w --stdin
          blob=$(echo tagged | git hash-object -w --stdin); git tag blob $blob; echo $blob`,
        ),
      );
      const answers = await sh(work, 'git cat-file --batch-check', { stdin: Buffer.from(printed) });

      assert.equal(answers, printed.replaceAll('\n', ' missing\n'));
      assert.equal(
        await sh(work, 'git fsck 2>&1; git status -s; git describe --tags; find . ! -user agent'),
        'v1\n',
      );
    });

    it("does not repack a clean history, and works in another user's repository", async () => {
      const { work, workplace } = await prepared((work) =>
        sh(work, 'mkdir build; touch "build/a b.py" stale.pyc; chown -R 4321 .', { user: 'root' }),
      );
      assert.deepEqual(workplace, {
        root: '/workspace/pantry',
        unsubmitted: ['build/a b.py'],
        submitsBinaries: true,
      });
      assert.equal(await sh(work, 'ls .git/objects/pack; git log --format=%s'), 'Pantry 1.0\n');
      await sh(work, '[ ! -e /tests ] && [ ! -e /solution ] && [ ! -e /opt/lolbench/private ]');
    });
  });
});
