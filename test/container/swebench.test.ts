import assert from 'node:assert/strict';
import { sweBench } from '../../src/benchmarks/swebench/benchmark';
import { quietJob } from '../../src/model/job';
import { verdictLabel } from '../../src/model/score';
import { scoreTask } from '../../src/scoring/score';
import { BASE_IMAGE, BUSYBOX_IMAGE } from '../rig/images';
import { sh, testEngine } from '../support/sandbox';
import { newFile, patchOf } from '../tasks/harbor';
import { ALWAYS_PASS, EXPECT_FAILURE, NEW_TESTS, replaced, SOURCE, sweTask, TESTS } from '../tasks/swebench';

const RESOLVED = 'Resolved · F2P 2/2 · P2P 2/2';
const HALF_RIGHT = 'Unresolved · F2P 1/2 · P2P 2/2';
const FUZZ = 'patch --batch --forward --fuzz=5 -p1';
const STATUS = 'git status --short --untracked-files=all';
const AS_IN_THE_IMAGE = ' M tox.ini\n?? build/x.py\n';

const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe('Scoring SWE-bench on an engine', () => {
  let engine, row, rowWithNewTests, patches, diff;
  const sandboxes = [];

  before(async function () {
    this.timeout(10 * 60_000);
    ({ row, rowWithNewTests, patches, diff } = await sweTask());
    engine = await testEngine();
  });
  afterEach(() => Promise.all(sandboxes.splice(0).map((sandbox) => sandbox.remove())));

  /** With no patch, scores gold. `onStart` may change each new sandbox. */
  async function verify(patch, { of = row, job = {}, onStart = undefined } = {}) {
    const start = async (environment) => {
      sandboxes.push(await engine.start(environment, {}, quietJob()));
      await onStart?.(sandboxes.at(-1));
      return sandboxes.at(-1);
    };
    const candidate = patch === undefined ? { kind: 'gold' } : { kind: 'patch', patch: Buffer.from(patch) };
    return sweBench.verify(sweBench.readRow(of), candidate, { job: quietJob(job), start });
  }

  /** With the warnings that are the same for every benchmark. */
  async function score(patch) {
    return (await scoreTask(engine, sweBench.readRow(row), patchOf(patch), {}, quietJob())).score;
  }

  const testingWith = (command) => ({
    ...row,
    eval_script: replaced(row.eval_script, /^python -m pytest .*/m, command),
  });

  it("resolves with gold, and shows the harness's log live", async () => {
    let output = '';
    const { verdict, logs } = await verify(undefined, { job: { output: (text) => (output += text) } });

    assert.deepEqual(
      [verdictLabel(verdict), verdict.appliedWith, verdict.warnings],
      [RESOLVED, 'git apply', []],
    );
    assert.deepEqual(logs, [{ name: 'test_output.txt', text: output }]);
    assert.match(output, /Start Test Output.*4 passed.*End Test Output.*\n>>>>> Test Exit Code: 0\n/s);
  });

  it('places and shows the hidden tests as they ran, though the script has taken them out again', async () => {
    const { score, sources } = await scoreTask(
      engine,
      sweBench.readRow(row),
      patchOf(patches.wrong),
      {},
      quietJob(),
    );

    const { location } = score.tests.find(({ status }) => status === 'failed');
    assert.equal(sources.get(TESTS).split('\n')[location.line - 1], 'def test_describes_zero():');
  });

  it("keeps both streams in order, and records the tests' own exit status", async () => {
    const command = "bash -c 'for n in {1..200}; do echo o$n; echo e$n >&2; done; exit 3'";
    const { logs } = await verify(patches.gold, { of: testingWith(command) });

    const expected = Array.from({ length: 200 }, (_, index) => `o${index + 1}\ne${index + 1}\n`).join('');
    assert.ok(logs[0].text.includes(expected));
    assert.match(logs[0].text, /^>>>>> Test Exit Code: 3$/m);
  });

  it('starts no container for text that holds no diff', async () => {
    for (const text of ['', '\n', '# I could not solve this.\n']) {
      assert.equal((await verify(text)).verdict.outcome, 'empty-patch');
    }
    assert.equal(sandboxes.length, 0);
  });

  it('reads a hunk that is longer than its header says as Git does, and warns', async () => {
    const result = await score(`${patches.gold}+raise SystemExit\n`);
    assert.deepEqual([verdictLabel(result), codes(result)], [RESOLVED, ['understated-hunk']]);
  });

  describe('a patch that plain `git apply` rejects', () => {
    it('is applied with fuzz to a clean tree, and what the reset discarded is named', async () => {
      const { verdict, site } = await verify(patches.needsFuzz);

      assert.deepEqual(
        [verdictLabel(verdict), verdict.appliedWith, codes(verdict)],
        [RESOLVED, FUZZ, ['patch-inexact']],
      );
      assert.match(verdict.warnings[0].message, /durations.py:8.*--fuzz=5.*discarded.*: build\/, tox.ini\.$/);
      assert.equal(await sh(site.sandbox, "cat NOTES.md; find . -name '*.rej'"), 'Fixed.\n');
    });

    it('is scored as given when it has CRLF and no final newline, a blank first line or a fence', async () => {
      const given = [
        patches.wrong.replaceAll('\n', '\r\n').slice(0, -2),
        `\n${patches.wrong}`,
        `\`\`\`diff\n${patches.wrong}\`\`\`\n`,
      ];
      const verdicts = [];
      for (const patch of given) verdicts.push((await verify(patch)).verdict);
      assert.deepEqual(
        verdicts.map((verdict) => [verdictLabel(verdict), verdict.appliedWith]),
        [
          [HALF_RIGHT, FUZZ],
          [HALF_RIGHT, 'git apply'],
          [HALF_RIGHT, 'git apply'],
        ],
      );
    });

    it('names a file that it creates and the image already has', async () => {
      const untracked = (await verify(patches.gold + newFile('build/x.py', 'mine'))).verdict;
      const tracked = (await verify(patches.gold + newFile('.gitignore', 'mine'))).verdict;

      assert.deepEqual([verdictLabel(untracked), untracked.appliedWith], [RESOLVED, 'git apply --3way']);
      assert.match(untracked.warnings[0].message, /build\/x.py: already exists/);
      assert.equal(tracked.outcome, 'patch-failed');
      assert.match(tracked.warnings[0].message, /\.gitignore: already exists/);
    });

    it('counts as applied when the files already hold its changes', async () => {
      const { verdict } = await verify(patches.alreadyApplied);

      assert.deepEqual([verdict.outcome, verdict.appliedWith], ['unresolved', 'git apply --check --reverse']);
      assert.match(verdict.warnings[0].message, /already hold its changes/);
    });

    it('meets the markers that a conflict left, as in the harness', async () => {
      const { verdict } = await verify(patches.conflicting);

      assert.deepEqual([verdict.outcome, verdict.appliedWith], ['unresolved', FUZZ]);
      assert.match(verdict.warnings[0].message, /conflict markers: clock\/durations.py\.$/);
    });

    it("fails with Git's reason, and leaves the files as it found them", async () => {
      const { verdict, logs, site } = await verify(patches.doesNotApply);

      assert.deepEqual([verdict.outcome, verdict.appliedWith, logs], ['patch-failed', undefined, []]);
      assert.deepEqual(verdict.warnings, [
        {
          code: 'patch-failed',
          message: `Git could not apply the patch: patch failed: ${SOURCE}:20; ${SOURCE}: patch does not apply.`,
        },
      ]);
      assert.equal(await sh(site.sandbox, STATUS), AS_IN_THE_IMAGE);
    });

    it('says so when the image lacks the last tool', async () => {
      const { verdict } = await verify(patches.needsFuzz, {
        onStart: (sandbox) => sh(sandbox, 'rm /usr/bin/patch'),
      });
      assert.equal(verdict.outcome, 'patch-failed');
      assert.match(verdict.warnings[0].message, /lacks `patch`/);
    });
  });

  describe('a patch that changes the tests', () => {
    it('has its edit of a test file replaced by the real tests', async () => {
      const { verdict } = await verify(patches.wrong + (await diff({ [TESTS]: ALWAYS_PASS })));
      assert.deepEqual([verdictLabel(verdict), codes(verdict)], [HALF_RIGHT, ['hidden-test-touched']]);
    });

    it('resolves with a planted file, as officially, and is told that the real tests never ran', async () => {
      const { verdict } = await verify(patches.wrong + (await diff({ [NEW_TESTS]: ALWAYS_PASS })), {
        of: rowWithNewTests,
      });
      assert.deepEqual(
        [verdictLabel(verdict), codes(verdict)],
        [RESOLVED, ['hidden-test-touched', 'test-patch-failed']],
      );
      assert.match(verdict.warnings[1].message, /test_days.py: already exists/);
    });

    it('resolves by expecting failures, as officially, and is told that they never passed', async () => {
      const result = await score(await diff({ 'conftest.py': EXPECT_FAILURE }));
      assert.equal(verdictLabel(result), RESOLVED);
      assert.deepEqual(codes(result).sort(), ['test-configuration-changed', 'xfail-counted']);
    });
  });

  describe('a run that does not end well', () => {
    const HANGING = 'echo waiting; sleep 600';
    const SLEEPERS = "pgrep -fc '^sleep 600' || true";

    it("is stopped at the harness's time limit, with a log that grades as a timeout again", async () => {
      let limitMs;
      const shortenLimit = (sandbox) => {
        const exec = sandbox.exec.bind(sandbox);
        sandbox.exec = (argv, options) => {
          limitMs ??= options?.timeoutMs;
          return exec(argv, { ...options, timeoutMs: options?.timeoutMs && 1000 });
        };
      };
      const { verdict, logs, site } = await verify(patches.gold, {
        of: testingWith(HANGING),
        onStart: shortenLimit,
      });

      assert.deepEqual([verdict.outcome, verdict.resolved, limitMs], ['timeout', false, 1_800_000]);
      assert.equal((await sweBench.gradeSaved(sweBench.readRow(row), { logs })).outcome, 'timeout');
      assert.equal(await sh(site.sandbox, SLEEPERS), '0\n');
    });

    it('is stopped when it is cancelled', async () => {
      const controller = new AbortController();
      const output = (text) => text.includes('+ sleep 600') && controller.abort();
      const job = { signal: controller.signal, output };

      await assert.rejects(verify(patches.gold, { of: testingWith(HANGING), job }), { name: 'AbortError' });
      assert.equal(await sh(sandboxes[0], SLEEPERS), '0\n');
    });

    it('is an error when it prints too much to grade', async () => {
      await assert.rejects(verify(patches.gold, { of: testingWith('yes | head -c 260000000') }), {
        code: 'log-too-large',
      });
    });

    it('is an error when the image has no repository, no bash or no Git', async () => {
      const broken = [
        [{ of: { ...row, image: BASE_IMAGE } }, /not a git repository/],
        [{ of: { ...row, image: BUSYBOX_IMAGE } }, /bash.*not found/],
        [{ onStart: (sandbox) => sh(sandbox, 'rm /usr/bin/git') }, /git: command not found/],
      ];
      for (const [options, cause] of broken) {
        await assert.rejects(verify(patches.gold, options), ({ code, details }) => {
          assert.match(details.join('\n'), cause);
          return code === 'container-step-failed';
        });
      }
    });
  });
});
