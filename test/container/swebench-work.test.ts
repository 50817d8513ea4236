import assert from 'node:assert/strict';
import { sweBench } from '../../src/benchmarks/swebench/benchmark';
import { quietJob } from '../../src/model/job';
import { BASE_IMAGE } from '../rig/images';
import { commandLine } from '../support/command';
import { sh, testEngine } from '../support/sandbox';
import { newFile } from '../tasks/harbor';
import { ensurePackagingImage, PACKAGING_IMAGE } from '../tasks/packaging-image';
import { SOURCE, sweTask } from '../tasks/swebench';

const STATUS = 'git status --short --untracked-files=all --ignored';

describe('Working on SWE-bench on an engine', () => {
  let engine, row, dataset, patches, fixCommit, sandbox;

  before(async function () {
    this.timeout(10 * 60_000);
    ({ row, dataset, patches, fixCommit } = await sweTask());
    engine = await testEngine();
  });
  afterEach(() => sandbox?.remove());

  async function prepare({ image = row.image, setUp = 'true' } = {}) {
    const task = sweBench.readRow({ ...row, image });
    sandbox = await engine.start(task.environment, {}, quietJob());
    await sh(sandbox, setUp);
    return sweBench.prepare(task, sandbox, quietJob());
  }

  describe('preparing', () => {
    it('leaves no route to the fix or its tests, and keeps the past', async () => {
      const ids = `${fixCommit} ${fixCommit}:${SOURCE}`;
      await prepare({ setUp: `git rev-parse ${ids} >/tmp/ids && git cat-file -e ${fixCommit}` });

      assert.match(await sh(sandbox, 'git cat-file --batch-check </tmp/ids'), /^(\w+ missing\n){2}$/);
      assert.equal(await sh(sandbox, "git for-each-ref --format='%(refname:short)'"), 'main\nv1.0\n');
      assert.equal(
        await sh(sandbox, 'git log --format=%s; git fsck 2>&1'),
        'Test durations\nAdd durations\n',
      );
      const traces =
        "grep -rlI -e test_describes_zero -e 'Fix durations' /testbed /tmp /root /opt; ls /eval.sh";
      assert.equal(await sh(sandbox, `${traces} || true`), '');
    });

    it('activates conda where the image has it, and does no harm elsewhere', async function () {
      this.timeout(20 * 60_000);
      const python = ({ activation }) => sh(sandbox, `set -e\n${activation}\ncommand -v python`);
      assert.equal(await python(await prepare()), '/usr/bin/python\n');

      await Promise.all([sandbox.remove(), ensurePackagingImage()]);
      assert.equal(
        await python(await prepare({ image: PACKAGING_IMAGE })),
        '/opt/miniconda3/envs/testbed/bin/python\n',
      );
    });

    it('is an error when the image has no repository', () =>
      assert.rejects(prepare({ image: BASE_IMAGE }), {
        code: 'container-step-failed',
        details: [
          "fatal: not a git repository: '/testbed/.git'",
          '/testbed is not a Git repository with a commit.',
        ],
      }));

    it("submits the solver's edit, and neither the image's untracked file nor its uncommitted change", async () => {
      const { run, json } = commandLine();
      const { attempt } = await json(['open', dataset, '--no-editor']);
      try {
        const edit = `echo '# Mine' >>${SOURCE} && echo again >build/x.py`;
        assert.equal((await run(['exec', attempt, '--', 'sh', '-c', edit])).status, 0);
        const { stdout } = await run(['diff', attempt]);
        assert.deepEqual(stdout.match(/^diff .*/gm), [`diff --git a/${SOURCE} b/${SOURCE}`]);
      } finally {
        await run(['delete', attempt]);
      }
    });
  });

  describe('applying a patch', () => {
    const apply = (patch) =>
      sweBench
        .apply(sweBench.readRow(row), Buffer.from(patch), sandbox, quietJob())
        .then((applied) => applied?.command);
    const EVERYTHING = `ls -A /tmp; find . -path ./.git -prune -o -type f -exec md5sum {} + | sort; git ls-files --stage`;

    it("applies it with fuzz, leaves no debris, and keeps the image's own files", async () => {
      await prepare();

      assert.equal(await apply(patches.needsFuzz), 'patch --batch --forward --fuzz=5 -p1');
      assert.equal(await sh(sandbox, STATUS), ` M ${SOURCE}\n M tox.ini\n?? NOTES.md\n?? build/x.py\n`);
      assert.equal(await sh(sandbox, `grep -c -e lower -e 0s ${SOURCE}; ls -A /tmp`), '2\n');
    });

    it('stages nothing after --3way, and carries deletions, modes, links and odd names', async () => {
      await prepare();
      const patch = [
        newFile('build/x.py', 'mine'),
        newFile('-a b/é.orig', 'kept'),
        newFile('link', 'tox.ini\n\\ No newline at end of file').replace('100644', '120000'),
        'diff --git a/clock/__init__.py b/clock/__init__.py\ndeleted file mode 100644\nindex e69de29..0000000\n',
        `diff --git a/${SOURCE} b/${SOURCE}\nold mode 100644\nnew mode 100755\n`,
      ].join('');

      assert.equal(await apply(patch), 'git apply --3way');
      assert.equal(
        await sh(sandbox, `git -c core.quotePath=false ${STATUS.slice(4)}`),
        ` D clock/__init__.py\n M ${SOURCE}\n M tox.ini\n?? "-a b/é.orig"\n?? build/x.py\n?? link\n`,
      );
      assert.equal(await sh(sandbox, `cat build/x.py; readlink link; test -x ${SOURCE}`), 'mine\ntox.ini\n');
    });

    it('applies a context diff, which only `patch` reads', async () => {
      await prepare();
      const patch =
        '*** a/.gitignore\n--- b/.gitignore\n***************\n*** 1 ****\n! __pycache__/\n--- 1 ----\n! *.pyc\n';

      assert.match(await apply(patch), /^patch /);
      assert.equal(await sh(sandbox, 'cat .gitignore'), '*.pyc\n');
    });

    it('changes nothing when every try fails', async () => {
      await prepare();
      const before = await sh(sandbox, EVERYTHING);

      assert.equal(await apply(patches.doesNotApply + newFile('NOTES.md', 'x')), undefined);
      assert.equal(await sh(sandbox, EVERYTHING), before);
    });
  });
});
