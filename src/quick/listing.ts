import { posix } from 'node:path';
import type { QuickPlan } from '../benchmarks/quick-plan';
import type { ListedTest } from '../model/quick';
import type { SourceLine, TestGroup } from '../model/score';
import type { SourceTree } from '../reports/diagnose';
import { homesOf } from '../reports/homes';
import { Locator } from '../reports/locate';
import { hasTitledTests, SourceFiles } from '../reports/source-files';
import { parseTestId } from '../reports/test-id';
import type { ChosenTest, TaskTests } from '../runners/runner';
import { type Definition, definitionsIn } from '../symbols/functions';
import { offloaded } from '../threads/offload';
import { NameIndex } from './name-index';

export type KnownTest = ListedTest & Pick<ChosenTest, 'names'>;

type Lists = Pick<QuickPlan, TestGroup | 'listsFiles'>;

const GROUPS: readonly TestGroup[] = ['failToPass', 'passToPass'];
/** By pytest's and unittest's customs. */
const TEST_NAME = /^(?:\w*Test\w*\.)*test\w*$/;

/** The task's tests, each once, on its line where that can be found. */
export async function listTests(plan: Lists, facts: TaskTests, tree: SourceTree): Promise<KnownTest[]> {
  const groups = new Map<string, TestGroup>();
  for (const group of GROUPS) for (const id of plan[group]) if (!groups.has(id)) groups.set(id, group);
  const listed = [...groups].map(([id, group]) => ({ id, group }));
  return plan.listsFiles ? discover(listed, tree) : locate(listed, facts, tree);
}

export const listTestsAside = offloaded('list-tests', listTests);

/** A file in which no test can be made out stands for its tests. */
async function discover(files: readonly ListedTest[], tree: SourceTree): Promise<KnownTest[]> {
  const texts = await tree.read(files.map(({ id }) => id));
  const tests: KnownTest[] = [];
  for (const { id: path, group } of files) {
    const unit = posix.isAbsolute(path) ? posix.relative(tree.root, path) : path;
    const found = (await functionsIn(path, texts)).filter(({ name }) => TEST_NAME.test(name));
    const lines = new Map(found.map(({ name, nameLine }) => [name, nameLine]));
    for (const [name, line] of lines)
      tests.push({ id: [unit, ...name.split('.')].join('::'), group, location: { path, line } });
    if (lines.size === 0) tests.push({ id: path, group });
  }
  return tests;
}

async function locate(
  listed: readonly ListedTest[],
  facts: TaskTests,
  tree: SourceTree,
): Promise<KnownTest[]> {
  const files = new SourceFiles(tree.root, facts.paths);
  const words = facts.commands
    .flatMap(({ argv }) => argv.slice(1))
    .filter((word) => /^[\w.][\w./-]*$/.test(word));
  const targets = [
    ...new Set([
      ...words,
      ...facts.hiddenPaths.filter((path) => path.endsWith('.py') || hasTitledTests(path)),
    ]),
  ];
  const homes = listed.map(({ id }) => homesOf(id, targets, files));
  const likely = [
    ...facts.hiddenPaths,
    ...words.flatMap((word) => files.endingWith(posix.normalize(word))[0] ?? []),
  ];
  const texts = await tree.read([...new Set([...homes.flat().map(({ path }) => path), ...likely])]);

  const locator = new Locator(texts);
  let byName: NameIndex | undefined;
  const outlines = new Map<string, Promise<Definition[]>>();
  const namesAt = async ({ path, line }: SourceLine): Promise<string[] | undefined> => {
    if (!outlines.has(path)) outlines.set(path, functionsIn(path, texts));
    return (await outlines.get(path))?.find(({ nameLine }) => nameLine === line)?.name.split('.');
  };
  const tests: KnownTest[] = [];
  for (const [index, test] of listed.entries()) {
    const location =
      (await locator.locate(homes[index] ?? [])) ?? (byName ??= new NameIndex(likely, texts)).find(test.id);
    const isUnnamed = location !== undefined && parseTestId(test.id).spelling === 'plain';
    tests.push({ ...test, location, names: isUnnamed ? await namesAt(location) : undefined });
  }
  return tests;
}

async function functionsIn(path: string, texts: ReadonlyMap<string, string>): Promise<Definition[]> {
  const text = texts.get(path);
  const definitions = text === undefined ? undefined : await definitionsIn(path, text);
  return definitions?.filter(({ kind }) => kind === 'function') ?? [];
}
