import assert from 'node:assert/strict';
import { join } from 'node:path';
import { featureBench } from '../../src/benchmarks/featurebench/benchmark';
import { quietJob } from '../../src/model/job';
import { scoreTask } from '../../src/scoring/score';
import { debugPatch } from '../support/command';
import { tempFolder } from '../support/folders';
import { sh, testEngine } from '../support/sandbox';
import { newFile } from '../tasks/harbor';
import { HIDDEN_TEST, packagingPatches, packagingTask } from '../tasks/packaging';

const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe('FeatureBench on the source of packaging', () => {
  let engine, rows, patches;

  before(async function () {
    this.timeout(20 * 60_000);
    rows = { 1: await packagingTask(1), 2: await packagingTask(2) };
    patches = await packagingPatches();
    engine = await testEngine();
  });

  function score(row, patch, job = {}) {
    const candidate = patch ? { kind: 'patch', patch } : { kind: 'gold' };
    return scoreTask(engine, featureBench.readRow(row), candidate, {}, quietJob(job));
  }

  const datasetOf = (row) => join(tempFolder({ 'rows.jsonl': JSON.stringify(row) }), 'rows.jsonl');

  it('opens with a partial patch, and shows its failures in the functions that it missed', async () => {
    const { score, missed } = await debugPatch(datasetOf(rows[1]), patches.partial);
    const causes = score.tests.filter(({ status }) => status === 'failed').map(({ stack }) => stack[0].name);
    assert.deepEqual(missed, ['canonicalize_license_expression', '_parse_keywords']);
    assert.deepEqual(new Set(causes), new Set(missed));
  });

  it('opens Level 2, which has no gold, and shows where its interfaces are defined', async () => {
    const { score, review } = await debugPatch(datasetOf(rows[2]), patches.level2Good);
    assert.deepEqual([score.outcome, score.passRate, score.warnings], ['resolved', 1, []]);
    assert.match(review.noGold, /Level 2/);
    assert.deepEqual(
      new Set(review.interfaces.map(({ location }) => location.path)),
      new Set(['agent_code/__init__.py']),
    );
  });

  describe('preparing for work', () => {
    let sandbox, warnings;

    afterEach(() => sandbox?.remove());

    async function prepare(row, setUp = 'true') {
      const task = featureBench.readRow(row);
      warnings = [];
      sandbox = await engine.start(task.environment, {}, quietJob());
      await sh(sandbox, setUp);
      return featureBench.prepare(task, sandbox, quietJob({ warn: (warning) => warnings.push(warning) }));
    }

    it('leaves no trace of the answer at Level 1', async () => {
      const blob = 'git rev-parse HEAD:src/packaging/metadata.py > /tmp/blob';
      // A phrase from each masked module, and the name of a hidden test.
      const traces = `grep -rlF -e 'Unknown license exception' -e 'unrecognized field:' -e test_non_repeating_fields_only_once /testbed /root /tmp`;
      const before = ['/root/my_repo/', '/testbed/build/lib/', '/__pycache__/', '/testbed/.pytest_cache/'];
      const present = before.map((part) => `grep -qF ${part} /var/tmp/traces`).join(' && ');

      const workplace = await prepare(rows[1], `${blob} && ${traces} > /var/tmp/traces && ${present}`);

      assert.equal(await sh(sandbox, `${traces} || true`), '');
      assert.equal(await sh(sandbox, 'git cat-file -e "$(cat /tmp/blob)" || echo gone'), 'gone\n');
      assert.equal(await sh(sandbox, 'git rev-list --all --count && git status --short'), '1\n');
      assert.equal(await sh(sandbox, 'find /download /opt/miniconda3/pkgs -mindepth 1 || true'), '');
      assert.equal(workplace.root, '/testbed');
      assert.match(
        await sh(sandbox, `${workplace.activation}\npytest -q tests/test_structures.py`),
        /\d+ passed/,
      );
    });

    it('names a copy of the answer that it cannot safely remove', async () => {
      await prepare(rows[1], 'mkdir /opt/vendored && cp src/packaging/metadata.py /opt/vendored');

      assert.deepEqual(codes({ warnings }), ['answer-in-image']);
      assert.match(warnings[0].message, /\/opt\/vendored\/metadata\.py/);
    });

    it("removes MLflow's unmasked copies of itself", async () => {
      const libs = 'mkdir -p /root/my_repo/libs && cd /root/my_repo/libs';
      await prepare(
        { ...rows[1], repo: 'mlflow/mlflow' },
        `${libs} && mkdir -p skinny/mlflow tracing/mlflow`,
      );

      assert.equal(await sh(sandbox, 'find libs | sort'), 'libs\nlibs/skinny\nlibs/tracing\n');
    });

    it('refuses to hand over a repository that the mask did not apply to', async () => {
      await assert.rejects(prepare(rows[1], 'echo > /root/my_repo/src/packaging/metadata.py'), {
        code: 'mask-failed',
      });
    });

    it('does not blame a patch for a missing Git', async () => {
      await assert.rejects(prepare(rows[1], 'rm "$(command -v git)"'), { code: 'container-step-failed' });
    });

    it('leaves only a README at Level 2', async () => {
      await prepare(rows[2]);

      assert.equal(
        await sh(sandbox, 'ls -A && cat README.md'),
        '.git\nREADME.md\nput all codes in this folder\n',
      );
      assert.equal(await sh(sandbox, 'git rev-list --all --objects | wc -l; ls /root'), '3\n');
    });

    it('applies what only the harness would, and gives the hidden test as a patch that fits', async () => {
      const task = featureBench.readRow(rows[1]);
      const apply = (patch) =>
        featureBench.apply(task, Buffer.from(patch), sandbox, quietJob()).then((applied) => applied?.command);
      await prepare(rows[1]);

      assert.equal(await apply(newFile('first', 'x') + newFile('LICENSE', 'again')), undefined);
      assert.equal(await apply(newFile('notes', 'spaced  ').slice(0, -1)), 'git apply --whitespace=fix');
      assert.ok(await apply((await featureBench.hiddenTests(task))[0]));
      assert.equal(
        await sh(sandbox, 'cat notes; git status --short'),
        `spaced\n?? notes\n?? ${HIDDEN_TEST}\n`,
      );
    });
  });

  describe('scoring', () => {
    it('resolves Level 1 with gold, and shows its steps and output as they come', async () => {
      const [steps, output] = [[], []];
      const job = { progress: (step) => steps.push(step), output: (text) => output.push(text) };

      const { score: gold, logs } = await score(rows[1], undefined, job);

      assert.deepEqual(
        [gold.outcome, gold.resolved, gold.passRate, gold.warnings],
        ['resolved', true, 1, []],
      );
      assert.ok(gold.failToPass.passed.length > 200 && gold.passToPass.passed.length > 50);
      assert.deepEqual(
        logs.map(({ name }) => name),
        ['test_output.txt', 'test_output_p2p_test_utils.txt', 'test_output_p2p_test_structures.txt'],
      );
      assert.equal(output.join(''), logs.map(({ text }) => text).join(''));
      assert.ok(steps.includes(`Running ${HIDDEN_TEST}`));
    });

    it('fails a partial patch with the real hidden test, even if it plants one of its own', async () => {
      const { score: partial } = await score(rows[1], patches.plantsHiddenTest);

      assert.equal(partial.outcome, 'unresolved');
      assert.ok(
        partial.failToPass.failed.includes(`${HIDDEN_TEST}::TestRawMetadata::test_keywords[A,B-expected4]`),
      );
      assert.ok(partial.passRate > 0.5 && partial.passRate < 1);
      assert.deepEqual(partial.passToPass.failed, []);
      assert.deepEqual(codes(partial), ['hidden-test-touched']);
    });

    it('says why a patch with a syntax error has no results', async () => {
      const { score: broken } = await score({ ...rows[1], PASS_TO_PASS: [] }, patches.syntaxError);

      assert.equal(broken.outcome, 'no-results');
      assert.match(broken.warnings[0].message, /^No tests ran: SyntaxError.*metadata\.py:\d+/);
      assert.match(broken.warnings[1].message, /could not be collected \(SyntaxError/);
      assert.deepEqual(
        broken.tests.map(({ id, status }) => [id, status]),
        [[HIDDEN_TEST, 'error']],
      );
    });

    it("gives Git's reason when a patch does not apply", async () => {
      const { score: refused } = await score(rows[1], patches.doesNotApply);

      assert.equal(refused.outcome, 'patch-failed');
      assert.match(refused.warnings[0].message, /src\/packaging\/metadata\.py: patch does not apply/);
      assert.deepEqual(
        new Set(refused.misfits.map(({ path }) => path)),
        new Set(['src/packaging/metadata.py']),
      );
    });

    it('runs no test for text that holds no diff, and every test for a patch that only adds a harmless file', async () => {
      assert.equal(
        (await score(rows[1], Buffer.from('# No patch generated\n'))).score.outcome,
        'empty-patch',
      );
      const { score: idle } = await score(rows[1], Buffer.from(newFile('.benchside-no-patch', 'x')));
      assert.deepEqual([idle.resolved, idle.passToPass.failed], [false, []]);
      assert.ok(idle.passToPass.passed.length > 50);
    });

    it("goes on with warnings when the task's own patches do not apply, or its GPU is missing", async () => {
      const stale = patches.doesNotApply.toString().replaceAll('metadata.py', 'absent.py');
      const repo_settings = { docker_specs: { run_args: { cuda_visible_num: 64, number_once: 64 } } };
      const row = { ...rows[1], patch: stale, test_patch: stale, PASS_TO_PASS: [], repo_settings };
      const withoutFinalNewline = patches.level2WithoutSetup.subarray(0, -1);

      const { score: odd } = await score(row, withoutFinalNewline);

      assert.deepEqual(codes(odd), [
        'gpus-missing',
        'mask-failed',
        'test-patch-failed',
        'no-results',
        'check-with-gold',
      ]);
    });

    it("runs the task's command with its variables, and gives it file names as they are", async () => {
      const file = "tests/$(echo x) 'y'.py";
      const repo_settings = {
        test_cmd: 'printf "%s\\n" "$PLAIN" "$EXPORTED" "$(command -v python)" "$PWD" >&2',
        timeout_one: null,
        docker_specs: { custom_docker_args: ['-e PLAIN=$a b', '-ee EXPORTED=$CONDA_DEFAULT_ENV/x'] },
      };

      const { logs } = await score({ ...rows[1], PASS_TO_PASS: [file], repo_settings });

      assert.equal(
        logs[1].text,
        `$a b\ntestbed/x\n/opt/miniconda3/envs/testbed/bin/python\n/testbed\n/testbed/${file}\n`,
      );
    });

    const hanging = (timeout_run) => ({ test_cmd: 'echo hanging; sleep 1000; true', timeout_run });

    it('reports a timeout as one, and keeps the output so far', async () => {
      const { score: slow, logs } = await score({ ...rows[1], PASS_TO_PASS: [], repo_settings: hanging(3) });

      assert.deepEqual([slow.outcome, slow.resolved, codes(slow)], ['timeout', false, ['timeout']]);
      assert.equal(logs[0].text, 'hanging\n');
    });

    it('stops a running test when cancelled', async () => {
      const cancel = new AbortController();
      const job = { signal: cancel.signal, output: () => cancel.abort() };

      await assert.rejects(score({ ...rows[1], repo_settings: hanging(null) }, undefined, job), {
        name: 'AbortError',
      });
    });

    it('runs the Level 2 test, with a warning, when the package does not install', async () => {
      const { score: bad } = await score(rows[2], patches.level2WithoutSetup);

      assert.deepEqual(
        [bad.outcome, codes(bad)],
        ['no-results', ['import-error', 'install-failed', 'no-results', 'check-with-gold']],
      );
      assert.match(bad.warnings[1].message, /setup\.py/);
      assert.match(bad.warnings[2].message, /No module named 'agent_code'/);
    });
  });
});
