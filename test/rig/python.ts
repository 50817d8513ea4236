import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { cached, micromamba, python312, run } from './tools';

export async function pipDownload(folder: string, args: string[]): Promise<void> {
  const python = join(await python312([]), 'python');
  await run(python, ['-m', 'pip', 'download', '--no-deps', '--dest', folder, ...args]);
}

/** The folder of a cached, unpacked source release. `project` is spelt as in the archive's name. */
export async function sourceRelease(project: string, version: string): Promise<string> {
  const name = `${project}-${version}`;
  const folder = await cached(name, async (path) => {
    await pipDownload(path, ['--no-binary', project, `${project}==${version}`]);
    await run('tar', ['--no-same-owner', '-xf', `${name}.tar.gz`], { cwd: path });
  });
  return join(folder, name);
}

/** Puts conda into an image's file system at `root`, with these packages in the environment `testbed`. */
export async function installConda(root: string, packages: string[]): Promise<void> {
  const install = (prefix: string, specs: string[]) => {
    const place = ['-p', join(root, prefix), '--relocate-prefix', prefix];
    return micromamba(['create', '-y', '--always-copy', '--no-pyc', ...place, ...specs]);
  };
  await mkdir(root, { recursive: true });
  await install('/opt/miniconda3', ['python=3.12', 'conda']);
  await install('/opt/miniconda3/envs/testbed', packages);
}
