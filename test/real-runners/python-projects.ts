import { writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../rig/images';
import { pipDownload, sourceRelease } from '../rig/python';
import { tempFolder } from '../support/folders';

const IMAGE = 'benchside-test/python-runners';

export async function pythonImage() {
  await ensureBaseImage();
  await ensureImage(IMAGE, async (context) => {
    await pipDownload(join(context, 'wheels'), ['asgiref==3.7.2', 'sqlparse==0.4.4', 'mpmath==1.3.0']);
    return `FROM ${BASE_IMAGE}
COPY wheels /wheels
RUN pip install --break-system-packages --no-index --no-deps /wheels/*
ENV PYTHONPATH=/testbed\n`;
  });
  return IMAGE;
}

export async function partOf(release, ...paths) {
  const [source, folder] = [await sourceRelease(...release), tempFolder()];
  for (const path of paths) await cp(join(source, path), join(folder, path), { recursive: true });
  return folder;
}

export const SLUG = 'test_slugify (utils_tests.test_text.TestUtilsText.test_slugify)';
export const WRAP = 'test_wrap (utils_tests.test_text.TestUtilsText)';

export const djangoProject = async () => ({
  image: await pythonImage(),
  folder: await partOf(
    ['Django', '4.2.3'],
    'django',
    'tests/runtests.py',
    'tests/test_sqlite.py',
    'tests/urls.py',
    'tests/utils_tests',
  ),
  hidden: /^tests\/utils_tests\/test_(text|timesince)\.py$/,
  command:
    './tests/runtests.py --verbosity 2 --settings=test_sqlite --parallel 1 utils_tests.test_text utils_tests.test_timesince',
  ids: [SLUG, WRAP, 'Test other units.'],
});

/** The release leaves its script out. This one passes paths and keywords to the release's own runner. */
const SYMPY_SCRIPT = `#!/usr/bin/env python
import argparse, sys
from sympy.testing.runtests import test

parser = argparse.ArgumentParser()
parser.add_argument("paths", nargs="*")
parser.add_argument("-k", nargs="*", default=[])
parser.add_argument("--verbose", action="store_true")
parser.add_argument("-C", action="store_true")
given = parser.parse_args()
sys.exit(not test(*given.paths, kw=given.k, verbose=given.verbose, colors=False))
`;

export async function sympyProject() {
  const folder = await partOf(['sympy', '1.7'], 'sympy', 'bin');
  writeFileSync(join(folder, 'bin/test'), SYMPY_SCRIPT, { mode: 0o755 });
  return {
    image: await pythonImage(),
    folder,
    hidden: /^sympy\/core\/tests\/test_basic\.py$/,
    command: "PYTHONWARNINGS='ignore::UserWarning' bin/test -C --verbose sympy/core/tests/test_basic.py",
    ids: ['test_structure', 'test_doit', 'test_has'],
  };
}
