import { isBinary } from '../attempt/submission';
import type { Changes, FileEntry, Files } from '../model/file';
import type { TestResult } from '../model/score';
import { diffFiles } from '../patch/diff';
import type { Explained, Explanation, LinkedTest, Unit } from './explanation';
import type { Hybrids } from './graft/hybrids';
import type { Links } from './links';

/** Sorts every unit by what the search chose. */
export function sortUnits(
  { units }: Hybrids,
  chosen: readonly Unit[],
): Pick<Explanation, 'needed' | 'harmful' | 'unneeded'> {
  const golds = units.filter(({ status }) => status !== 'extra');
  return {
    needed: golds.filter((unit) => chosen.includes(unit)),
    harmful: units.filter((unit) => unit.status === 'extra' && chosen.includes(unit)),
    unneeded: golds.filter((unit) => !chosen.includes(unit)),
  };
}

/** What a test needs comes before what it only runs. */
export function linkTests(
  tests: readonly TestResult[],
  { byTest }: Links,
  chosen: readonly Unit[],
): LinkedTest[] {
  return tests.map((test) => ({
    ...test,
    reaches: (byTest?.get(test.id) ?? [])
      .map(({ unit, name }) => {
        const { path, status, line } = unit;
        return { path, name, status, line, needed: chosen.includes(unit) };
      })
      .sort((a, b) => Number(b.needed) - Number(a.needed)),
  }));
}

/** What the chosen units do to the attempt's files. */
export async function fixOf(
  hybrids: Hybrids,
  base: Files,
  chosen: readonly Unit[],
): Promise<Pick<Explained, 'fixed'> & Pick<Explanation, 'patch'>> {
  const paths = [...new Set(chosen.map(({ path }) => path))].sort();
  const filesOf = (changes: Changes): Map<string, FileEntry | undefined> =>
    new Map(paths.map((path) => [path, (changes.has(path) ? changes : base).get(path)]));
  const [before, after] = [filesOf(hybrids.graft([])), filesOf(hybrids.graft(chosen))];
  const existing = new Map([...before].flatMap(([path, entry]) => (entry ? [[path, entry] as const] : [])));
  return {
    patch: (await diffFiles(existing, after)).toString(),
    fixed: [...after].map(([path, entry]) => ({
      path,
      isNew: !existing.has(path),
      text: isBinary(entry) ? "Gold's version of a binary file\n" : entry?.content.toString(),
    })),
  };
}
