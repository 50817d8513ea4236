import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../rig/images';
import { installConda, pipDownload, sourceRelease } from '../rig/python';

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

/** The folder of the unpacked source release. */
export const packagingSource = () => sourceRelease('packaging', RELEASE);

/** An image laid out as FeatureBench's are, with the whole repository in /testbed and in /root/my_repo. */
export async function ensurePackagingImage(): Promise<void> {
  await ensureBaseImage();
  await ensureImage(PACKAGING_IMAGE, async (context) => {
    const root = join(context, 'root');
    await installConda(root, ['python=3.12', 'pip', 'setuptools']);
    await pipDownload(join(root, 'download'), WHEELS);
    await cp(await packagingSource(), join(root, 'testbed'), { recursive: true });
    return DOCKERFILE;
  });
}
