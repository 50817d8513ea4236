import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../rig/images';
import { micromamba } from '../rig/tools';

export const SERVERS_IMAGE = 'benchside-test/servers';

const PREFIX = '/opt/toolchains';

/** rust-analyzer is part of `rust`, and clangd of `clang-tools`. */
const PACKAGES = [
  'go-nocgo=1.25',
  'gopls=0.20',
  'rust=1.95',
  'rust-src=1.95',
  'clang-tools=22',
  'jdtls=1.57',
  'openjdk=21',
];

const UNUSED = ['conda-meta', 'share/doc', 'go/test', 'lib/jvm/jmods'];

/** An image with every server that Benchside detects. */
export async function ensureServersImage(): Promise<void> {
  await ensureBaseImage();
  await ensureImage(SERVERS_IMAGE, async (context) => {
    const folder = join(context, 'toolchains');
    await micromamba([
      'create',
      '-y',
      '--always-copy',
      '--no-pyc',
      '-p',
      folder,
      '--relocate-prefix',
      PREFIX,
      ...PACKAGES,
    ]);
    for (const path of UNUSED) await rm(join(folder, path), { recursive: true, force: true });
    return `FROM ${BASE_IMAGE}
COPY toolchains ${PREFIX}
ENV PATH=$PATH:${PREFIX}/bin JAVA_HOME=${PREFIX}/lib/jvm CGO_ENABLED=0
`;
  });
}
