import { cp, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../rig/images';
import { cached, micromamba, python312, run } from '../rig/tools';

export const PACKAGING_IMAGE = 'benchside-test/packaging';

const RELEASE = '25.0';
const WHEELS = [
  'flit_core==3.12.0',
  'iniconfig==2.1.0',
  'pluggy==1.6.0',
  'pygments==2.19.2',
  'pytest==8.4.2',
  'pytest-timeout==2.4.0',
];

// Activating once compiles the part of conda that is used. The test run and build/ leave traces of the answer.
const DOCKERFILE = String.raw`
FROM ${BASE_IMAGE}
COPY root /
ENV PATH=/opt/miniconda3/bin:$PATH PIP_NO_INDEX=1 PIP_NO_BUILD_ISOLATION=0
WORKDIR /testbed
RUN echo 'source /opt/miniconda3/etc/profile.d/conda.sh && conda activate testbed' > ~/.bashrc \
 && bash -c 'source ~/.bashrc' \
 && export PATH=/opt/miniconda3/envs/testbed/bin:$PATH \
 && pip install --no-deps /download/*.whl && pip install -e . \
 && printf '__pycache__/\nbuild/\n' > .gitignore \
 && git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm 'Add packaging' \
 && pytest -q tests/test_metadata.py \
 && mkdir build && cp -r src build/lib \
 && cp -r /testbed /root/my_repo
`;

async function pipDownload(folder: string, args: string[]): Promise<void> {
  const python = join(await python312([]), 'python');
  await run(python, ['-m', 'pip', 'download', '--no-deps', '--dest', folder, ...args]);
}

/** The folder of the unpacked source release. */
export async function packagingSource(): Promise<string> {
  const name = `packaging-${RELEASE}`;
  const folder = await cached(name, async (path) => {
    await pipDownload(path, ['--no-binary', 'packaging', `packaging==${RELEASE}`]);
    await run('tar', ['--no-same-owner', '-xf', `${name}.tar.gz`], { cwd: path });
  });
  return join(folder, name);
}

/** An image laid out as FeatureBench's are, with the whole repository in /testbed and in /root/my_repo. */
export async function ensurePackagingImage(): Promise<void> {
  await ensureBaseImage();
  await ensureImage(PACKAGING_IMAGE, async (context) => {
    const root = join(context, 'root');
    const install = (prefix: string, packages: string[]) =>
      micromamba(
        [
          'create',
          '-y',
          '--always-copy',
          '--no-pyc',
          '-p',
          join(root, prefix),
          '--relocate-prefix',
          prefix,
        ].concat('python=3.12', packages),
      );
    await mkdir(root);
    await install('/opt/miniconda3', ['conda']);
    await install('/opt/miniconda3/envs/testbed', ['pip', 'setuptools']);
    await pipDownload(join(root, 'download'), WHEELS);
    await cp(await packagingSource(), join(root, 'testbed'), { recursive: true });
    return DOCKERFILE;
  });
}
