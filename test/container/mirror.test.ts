import assert from 'node:assert/strict';
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { ContainerSide } from '../../src/attempt/mirror/container-side';
import { captureSubmission } from '../../src/attempt/submission';
import { git } from '../../src/patch/git';
import { BUSYBOX_IMAGE, ensureBusyboxImage } from '../rig/images';
import { attemptOpener, plainTask, REPOSITORY } from '../support/attempts';
import { hostFolder } from '../support/host-folder';
import { sh } from '../support/sandbox';
import { assertSyncLosesNothing } from '../support/sync-property';

describe('the mirror', () => {
  const open = attemptOpener();
  const BUSYBOX = `FROM ${BUSYBOX_IMAGE}\nWORKDIR /repo\nRUN mkdir src && echo 'A = 1' >src/a.py\n`;
  before(() => ensureBusyboxImage());

  for (const [image, dockerfile] of Object.entries({
    'a Git repository': REPOSITORY,
    'an image with only BusyBox': BUSYBOX,
  })) {
    it(`carries edits, deletions, modes, links and odd names both ways, in ${image}`, async () => {
      const bench = await open(plainTask({ dockerfile }));
      const inMirror = (path) => join(bench.attempt.folder, path);
      const odd = '-d/it\'s "é" $(x) *\\n.txt ';
      bench.write({ [odd]: 'odd\r\n', 'run.sh': '#!/bin/sh\necho ran\n' });
      chmodSync(inMirror('run.sh'), 0o755);
      symlinkSync('run.sh', inMirror('link'));
      rmSync(inMirror('src/a.py'));
      assert.equal(await bench.sh('cat ./-d/*; ./link; ls'), `odd\r\nran\n${await bench.sh('ls')}`);
      assert.doesNotMatch(await bench.sh('ls'), /src/);

      await bench.sh(
        'for f in ./-d/*; do echo again >"$f"; done; rm link; ln -s ./-d link; chmod -x run.sh; mkdir new; echo x >new/x',
      );
      assert.deepEqual(
        [bench.text(odd), readlinkSync(inMirror('link')), bench.text('new/x')],
        ['again\n', './-d', 'x\n'],
      );
      assert.equal(statSync(inMirror('run.sh')).mode & 0o111, 0);
      assert.deepEqual(await bench.submitted(), [odd, 'link', 'new/x', 'run.sh', 'src/a.py']);
    });
  }

  it('loses no content, however edits on both sides interleave with a sync', async () => {
    const { sandbox } = (await open(plainTask({ dockerfile: BUSYBOX }))).work;
    const makeSides = async () => {
      const root = (await sh(sandbox, 'mktemp -d')).trim();
      const put = (path, text) => {
        const change = text ? `mkdir -p deep; printf '${text}' >${path}` : `rm -f ${path}`;
        return sh(sandbox, `cat ${path} 2>/dev/null; ${change}`, { cwd: root });
      };
      const side = new ContainerSide(
        { sandbox, root, owner: '0:0', unsubmitted: [] },
        new AbortController().signal,
      );
      return { host: hostFolder(), container: { side, put } };
    };
    await assertSyncLosesNothing(makeSides, { numRuns: 5, moments: 18 });
  });

  it('takes nothing from the container that could run on the host, or lead out of the folder', async () => {
    const bench = await open();
    await bench.sh(`mkdir -p .vscode src/.GIT; echo x >.vscode/tasks.json; echo x >src/.GIT/config; echo x >.git/hooks/post-checkout
      ln -s /etc absolute; ln -s ../.. src/up; ln -s .git/config sneaky; mkfifo pipe`);
    assert.deepEqual(readdirSync(bench.attempt.folder).sort(), [
      '.git',
      '.gitignore',
      'build',
      'src',
      'tracked.log',
    ]);
    assert.deepEqual(readdirSync(join(bench.attempt.folder, 'src')), ['a.py']);
    assert.ok(!existsSync(join(bench.attempt.folder, '.git/hooks/post-checkout')));
    const { patch, warnings } = await captureSubmission(bench.attempt);
    assert.equal(patch.length, 0);
    assert.match(warnings.map(({ message }) => message).join(), /absolute is not in the patch.*links out/);
  });

  it('leaves ignored files in the container, and deletes none that becomes ignored', async () => {
    const bench = await open();
    await bench.sh('echo x >debug.log; git rm -q --cached tracked.log; echo src >>.gitignore');
    assert.deepEqual(
      [bench.text('debug.log'), bench.text('tracked.log'), bench.text('src/a.py')],
      [undefined, 'kept\n', 'A = 1\n'],
    );
    assert.deepEqual(await bench.submitted(), ['.gitignore']);
  });

  it('keeps both sides of a conflict', async () => {
    const bench = await open();
    bench.write({ 'src/a.py': 'mine' });
    await sh(bench.work.sandbox, 'printf theirs >src/a.py');
    const { conflicts } = await bench.work.sync(bench.job);
    assert.deepEqual(
      [await bench.sh('cat src/a.py'), readFileSync(conflicts[0].keptAt, 'utf8')],
      ['mine', 'theirs'],
    );
  });

  it("deletes nothing when the container's folder is gone", async () => {
    const bench = await open();
    await sh(bench.work.sandbox, 'mv /repo /elsewhere', { cwd: '/' });
    await assert.rejects(bench.work.sync(bench.job), { message: /list the files in \/repo/ });
    assert.equal(bench.text('src/a.py'), 'A = 1\n');
  });

  it('never lets Python reuse bytecode after an edit of the same size and second', async () => {
    const bench = await open();
    await bench.sh('cd src; python3 -m compileall -q --invalidation-mode unchecked-hash a.py');
    bench.write({ 'src/a.py': 'A = 2\n' });
    assert.equal(await bench.sh('cd src; python3 -c "import a; print(a.A)"'), '2\n');
  });

  describe('its submission', () => {
    it("holds the solver's edit, and not the image's untracked files", async () => {
      const bench = await open();
      bench.write({ 'src/a.py': 'A = 2\n', '.vscode/settings.json': '{}' });
      assert.deepEqual(await bench.submitted(), ['src/a.py']);
    });

    it('is unchanged by staging or committing, in the editor or the container', async () => {
      const bench = await open();
      await bench.sh('echo "A = 2" >src/a.py; git init -q nested; echo n >nested/n.py');
      const before = (await captureSubmission(bench.attempt)).patch.toString();
      await bench.sh('git add src; git commit -qm mine');
      await git(['-c', 'user.name=t', '-c', 'user.email=t@example.invalid', 'commit', '-qam', 'mine'], {
        cwd: bench.attempt.folder,
      });
      assert.deepEqual(await bench.submitted(), ['nested/n.py', 'src/a.py']);
      assert.equal((await captureSubmission(bench.attempt)).patch.toString(), before);
    });

    it('works when the repository belongs to another user, whose files stay theirs', async () => {
      const bench = await open(plainTask({ toml: '[agent]\nuser = "worker"' }));
      bench.write({ 'src/a.py': 'A = 2\n', 'new/b.py': '' });
      assert.equal(
        await bench.sh('id -un; stat -c %U src/a.py new new/b.py'),
        'worker\nroot\nworker\nworker\n',
      );
      assert.deepEqual(await bench.submitted(), ['new/b.py', 'src/a.py']);
    });

    it('keeps CRLF, Latin-1 and binary bytes, and applies with Git in a fresh container', async () => {
      const [bench, fresh] = [await open(), await open()];
      const files = {
        '.gitattributes': 'none -text\n',
        'crlf.txt': 'a\r\nb',
        'latin.txt': Buffer.from([0xe9, 10]),
        'blob.bin': Buffer.from([0, 1, 255]),
      };
      bench.write(files);
      await fresh.sh('git apply', { stdin: (await captureSubmission(bench.attempt)).patch });
      for (const [path, content] of Object.entries(files))
        assert.deepEqual(readFileSync(join(fresh.attempt.folder, path)), Buffer.from(content));
    });

    it("is what the editor's Git view shows", async () => {
      const bench = await open();
      await bench.sh('echo "A = 2" >src/a.py');
      assert.equal(
        String(await git(['status', '--porcelain'], { cwd: bench.attempt.folder })),
        ' M src/a.py\n',
      );
    });
  });
});
