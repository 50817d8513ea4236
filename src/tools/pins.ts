import type { Platform } from './platform';

/** One published file, and no other of the same name. */
export interface Wheel {
  readonly file: string;
  readonly sha256: string;
}

/** A program that we bring to a container. It must run as unpacked, with no dependency. */
export interface Tool {
  readonly name: string;
  /** Undefined if no build runs there. */
  wheelFor(platform: Platform): Wheel | undefined;
  /** For a tool that runs in the task's interpreter: those that it has a build for, such as `Python 3.6 or later`. */
  readonly pythons?: string;
  /** Files of the wheel that are not worth uploading. */
  readonly unused?: RegExp;
}

const TY_VERSION = '1.5.0';

const TY_BUILDS: Readonly<Record<string, readonly [tag: string, sha256: string]>> = {
  'x86_64 glibc': [
    'manylinux2014_x86_64.manylinux_2_17_x86_64',
    'af44fb4ec1a86f03c1689e45428886a9c1758307ef39af094f143d067534543a',
  ],
  'aarch64 glibc': [
    'manylinux2014_aarch64.manylinux_2_17_aarch64',
    '6e73da1399c70f802c717f1bc2983e5dc86118f80dc63653788a450c166d45b7',
  ],
  'x86_64 static': [
    'musllinux_1_2_x86_64',
    '514308f4282bc631150e398b6ee985b2db706f15d61babc44d6d6fd88f4b01c0',
  ],
  'aarch64 static': [
    'musllinux_1_2_aarch64',
    '863714d5126a10890132c4c82d6056e8e87c0971ec89723897bd8ff7bd42a2f7',
  ],
};

/** Python's language server. */
export const TY: Tool & { readonly program: string } = {
  name: 'ty',
  program: `ty-${TY_VERSION}.data/scripts/ty`,
  wheelFor({ machine, glibcMinor = 0 }) {
    const build = TY_BUILDS[`${machine} ${glibcMinor >= 17 ? 'glibc' : 'static'}`];
    return build && { file: `ty-${TY_VERSION}-py3-none-${build[0]}.whl`, sha256: build[1] };
  },
};
