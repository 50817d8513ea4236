import assert from 'node:assert/strict';
import { cp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../rig/images';
import { installConda, sourceRelease } from '../rig/python';
import { run } from '../rig/tools';
import { dataPath, tempFolder } from '../support/folders';

/** SymPy's release leaves out the script that the task runs. */
const SYMPY_RUNNER = `#!/usr/bin/env python
import sys
from sympy.testing.runtests import test

paths = [word for word in sys.argv[1:] if not word.startswith("-")]
sys.exit(not test(*paths, verbose=True, colors=False))
`;

/** For each task: a release, what its tests need, and how the release is made into the task's starting point. */
const STAND_INS = {
  'sympy__sympy-20590': {
    release: ['sympy', '1.7'],
    packages: ['python=3.9', 'mpmath=1.3.0'],
    adjust: (cwd) => writeFile(join(cwd, 'bin/test'), SYMPY_RUNNER, { mode: 0o755 }),
  },
  // The release before the task, 2.2.3, lacks two of its P2P tests. So the fix is taken out of the one after.
  'pallets__flask-5014': {
    release: ['Flask', '2.3.0'],
    packages: [
      'python=3.11',
      'werkzeug=2.3.7',
      'jinja2=3.1.2',
      'itsdangerous=2.1.2',
      'click=8.1.3',
      'blinker=1.9',
      'pytest=7.3',
    ],
    adjust(cwd, row) {
      const folder = tempFolder({ 'fix.patch': row.patch + row.test_patch });
      return run('git', ['apply', '--reverse', join(folder, 'fix.patch')], { cwd });
    },
  },
};

// A release has no history, so a replacement ref makes the row's base commit stand for the one commit made here.
const dockerfile = (baseCommit: string) => String.raw`
FROM ${BASE_IMAGE}
COPY root /
ENV PATH=/opt/miniconda3/bin:$PATH PIP_NO_INDEX=1 PIP_NO_BUILD_ISOLATION=0
WORKDIR /testbed
RUN ln -s /opt/miniconda3/envs/testbed/bin/patch /usr/bin/patch \
 && bash -c 'source /opt/miniconda3/bin/activate && conda activate testbed && pip install -e .' \
 && printf '__pycache__/\n*.egg-info/\n' > .gitignore \
 && git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Release \
 && git update-ref refs/replace/${baseCommit} HEAD \
 && git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m SWE-bench
`;

/** The published row, on a stand-in image. That has a name of its own, lest a real score later mistake it for the real one. */
export async function publishedRow(id: keyof typeof STAND_INS) {
  const file = await asyncBufferFromFile(dataPath('swebench', 'v5', 'verified.parquet'));
  const row = (await parquetReadObjects({ file, compressors })).find(({ instance_id }) => instance_id === id);
  assert.ok(row, `SWE-bench Verified has no ${id}`);
  await ensureBaseImage();
  const image = `benchside-test/${id}:latest`;
  await ensureImage(image, async (context) => {
    const { release, packages, adjust } = STAND_INS[id];
    const root = join(context, 'root');
    await installConda(root, [...packages, 'pip=24.2', 'setuptools=69', 'wheel', 'patch']);
    await cp(await sourceRelease(...release), join(root, 'testbed'), { recursive: true });
    await adjust(join(root, 'testbed'), row);
    return dockerfile(row.base_commit);
  });
  return { ...row, image };
}
