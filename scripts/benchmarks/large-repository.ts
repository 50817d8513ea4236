import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BASE_IMAGE, ensureBaseImage, ensureImage } from '../../test/rig/images';

export interface Repository {
  readonly image: string;
  readonly files: number;
}

export const ROOT = '/repo';
export const LARGE: Repository = { image: 'benchside-test/repository:50000', files: 50_000 };
export const SMALL: Repository = { image: 'benchside-test/repository:500', files: 500 };

const FILES_IN_FOLDER = 20;
/** Of eight lines each. With its heading a file has 48 lines on average, so 50,000 have 2.4 million. */
const MOST_FUNCTIONS = 9;
const WORDS =
  `account batch buffer cache client column config cursor entry event field filter frame graph handle index
  item layer limit message node offset option packet parser path query record request result route schema session
  source state stream table target token value window worker`.split(/\s+/);

export function sourcePath(number: number): string {
  const folder = Math.floor(number / FILES_IN_FOLDER);
  const name = (index: number) => `${WORDS[index % WORDS.length]}_${index}`;
  return `src/${name(Math.floor(folder / 50))}/${name(folder)}/${name(number)}.py`;
}

/** Builds the image unless it is present: a Git repository of generated Python, the same every time. */
export async function ensureRepository({ image, files }: Repository): Promise<void> {
  await ensureBaseImage();
  await ensureImage(image, async (context) => {
    const below = seeded(files);
    for (let number = 0; number < files; number++) {
      const file = join(context, 'repo', sourcePath(number));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, source(below));
    }
    return `FROM ${BASE_IMAGE}
COPY repo ${ROOT}
WORKDIR ${ROOT}
RUN git init -q && git -c core.bigFileThreshold=1 add . \\
 && git -c user.name=t -c user.email=t@example.invalid -c gc.auto=0 commit -qm base
`;
  });
}

function source(below: (limit: number) => number): string {
  const word = () => WORDS[below(WORDS.length)];
  const name = () => `${word()}_${word()}`;
  const functions = Array.from({ length: 1 + below(MOST_FUNCTIONS) }, () => {
    const [first, second, local] = [name(), name(), name()];
    return `

def read_${name()}(${first}, ${second}=${below(1000)}):
    """Return the ${word()} of each ${word()} in the ${word()}."""
    ${local} = ${first}.${name()}(${second}, "${word()}")
    if len(${local}) > ${below(5000)}:
        raise ValueError(f"too many for one ${word()}: {${local}}")
    return [each.${name()} for each in ${local}]
`;
  });
  const imports = Array.from({ length: 4 }, () => `from ${word()}.${name()} import ${name()}\n`);
  const heading = `"""The ${word()} of a ${word()}."""\n\n${imports.join('')}\nLIMIT = ${below(100_000)}\n`;
  return heading + functions.join('');
}

/** A Lehmer generator of whole numbers. */
function seeded(seed: number): (limit: number) => number {
  let state = seed;
  return (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
}
