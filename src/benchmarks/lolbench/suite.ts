import { BenchError } from '../../model/errors';
import type { TestGroup } from '../../model/score';
import { touchedPaths } from '../../patch/parse';
import type { TaskFolder } from '../harbor/folder';

/** The tests that one value of `LOLBENCH_SUITE` selects. */
export interface Suite extends Readonly<Record<TestGroup, readonly string[]>> {
  /** The suite that runs, which is `orig` in a task without augmented tests. */
  readonly name: string;
  /** Where the hidden patches go. The runner discards the candidate's changes there, whatever the suite. */
  readonly hiddenPaths: ReadonlySet<string>;
}

export const DEFAULT_SUITE = 'union';

const PRIVATE = 'tests/private';
const AUGMENTED_PATCH = 'eval_tests_aug.patch';
const HIDDEN_PATCHES = ['eval_helpers.patch', 'eval_tests.patch', AUGMENTED_PATCH];
const AUGMENTATION = [AUGMENTED_PATCH, 'f2p_aug.txt', 'p2p_aug.txt'];
const LIST_SUFFIXES = new Map([
  ['orig', ['']],
  ['aug', ['_aug']],
  ['union', ['', '_aug']],
]);

export async function readSuite(folder: TaskFolder, requested: string): Promise<Suite> {
  if (!LIST_SUFFIXES.has(requested)) {
    throw new BenchError('unknown-suite', `LoLBench has no suite named ${requested}.`, {
      remedy: `Choose one of ${[...LIST_SUFFIXES.keys()].join(', ')}.`,
    });
  }
  const present = await Promise.all(AUGMENTATION.map((file) => folder.has(`${PRIVATE}/${file}`)));
  const name = present.every(Boolean) ? requested : 'orig';

  const readLists = async (group: string): Promise<string[]> => {
    const ids: string[][] = [];
    for (const suffix of LIST_SUFFIXES.get(name) ?? []) {
      const path = `${PRIVATE}/${group}${suffix}.txt`;
      const text = await folder.text(path);
      if (text === undefined) throw folder.malformed(`${path} is missing`);
      ids.push(text.split('\n').flatMap((line) => line.trim() || []));
    }
    return ids.flat();
  };
  const patches = await hiddenPatches(folder, DEFAULT_SUITE);
  return {
    name,
    failToPass: await readLists('f2p'),
    passToPass: await readLists('p2p'),
    hiddenPaths: new Set(patches.flatMap((patch) => touchedPaths(patch))),
  };
}

/** In the order in which the runner applies them. */
export async function hiddenPatches(folder: TaskFolder, suite: string): Promise<Buffer[]> {
  const files = HIDDEN_PATCHES.filter((file) => file !== AUGMENTED_PATCH || suite !== 'orig');
  const patches = await Promise.all(files.map((file) => folder.read(`${PRIVATE}/${file}`)));
  return patches.filter((patch) => patch !== undefined);
}
