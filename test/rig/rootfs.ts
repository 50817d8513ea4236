import { mkdir, mkdtemp, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { askToSetUp, asRoot, ensurePrograms, isDebianLike, updateAptLists } from './machine';
import { cached, run } from './tools';

export const BASE_PACKAGES = [
  'git',
  'python3',
  'python3-pytest',
  'python3-pip',
  'python3-venv',
  'python-is-python3',
  'procps',
  'busybox',
  'ca-certificates',
];

/** A cached tar of Debian 12 with `BASE_PACKAGES`. */
export function debianArchive(): Promise<string> {
  return cachedArchive('bookworm.tar', async (root) => {
    await ensurePrograms('debootstrap');
    console.error('Assembling a Debian file system; this takes about two minutes, once');
    const bootstrap = ['debootstrap', '--variant=minbase', `--include=${BASE_PACKAGES}`, 'bookworm', root];
    // In a mount namespace, an interrupted run cannot leave /proc mounted inside the tree.
    await run(...asRoot('unshare', ['--mount', ...bootstrap]));
    await run(...asRoot('find', [join(root, 'var/cache/apt/archives'), '-name', '*.deb', '-delete']));
  });
}

/** A cached tar that holds a static BusyBox and nothing else to run. */
export function busyboxArchive(): Promise<string> {
  return cachedArchive('busybox.tar', async (root, scratch) => {
    await updateAptLists();
    await run('apt-get', ['download', 'busybox-static'], { cwd: scratch });
    await run('sh', ['-c', 'dpkg-deb -x ./*.deb package'], { cwd: scratch });
    for (const folder of ['bin', 'etc', 'root', 'tmp']) await mkdir(join(root, folder), { recursive: true });
    await run('find', ['package', '-path', '*/bin/busybox', '-exec', 'cp', '{}', join(root, 'bin'), ';'], {
      cwd: scratch,
    });
    const applets = (await run(join(root, 'bin/busybox'), ['--list'])).trim().split('\n');
    for (const applet of applets.filter((name) => name !== 'busybox')) {
      await symlink('busybox', join(root, 'bin', applet));
    }
    await writeFile(
      join(root, 'etc/passwd'),
      'root:x:0:0::/root:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n',
    );
    await writeFile(join(root, 'etc/group'), 'root:x:0:\nnogroup:x:65534:\n');
    await run('chmod', ['1777', join(root, 'tmp')]);
    await run(...asRoot('chown', ['-hR', '0:0', root]));
  });
}

function cachedArchive(name: string, fill: (root: string, scratch: string) => Promise<void>) {
  return cached(name, async (archive) => {
    if (!isDebianLike) {
      throw new Error('The engine reaches no image registry. Connect it to Docker Hub or to a mirror of it.');
    }
    await askToSetUp('assemble a stand-in image from Debian packages');
    const scratch = await mkdtemp(join(tmpdir(), 'benchside-rootfs-'));
    try {
      await fill(join(scratch, 'root'), scratch);
      // Created first, so that the archive belongs to the user.
      await writeFile(archive, '');
      await run(...asRoot('tar', ['-C', join(scratch, 'root'), '-cf', archive, '.']));
    } finally {
      await run(...asRoot('rm', ['-rf', '--one-file-system', scratch]));
    }
  });
}
