import { posix } from 'node:path';
import { BenchError } from '../model/errors';
import { append } from '../model/multimap';
import { parseTestId, testPath } from '../reports/test-id';
import type { ChosenTest, Selection } from '../runners/runner';
import type { KnownTest } from './listing';
import type { Suite } from './suite';

type Listing = Pick<Suite, 'tests'> & { readonly plan: Pick<Suite['plan'], 'listsFiles'> };

const MOST_SHOWN = 10;

/**
 * The ids and files that a user's word stands for. It is an id, a file or folder, or the end of one test's or one
 * class's name. `isFile` tells whether the repository has a file that no list names.
 */
export function resolveWord(
  word: string,
  tests: readonly KnownTest[],
  isFile: (path: string) => boolean,
): string[] {
  if (tests.some(({ id }) => id === word)) return [word];
  const path = posix.normalize(word);
  const inPath = tests.filter((test) => `${fileOf(test)}/`.startsWith(posix.join(path, '/')));
  if (inPath.length > 0) return inPath.map(({ id }) => id);

  const named = namesakesOf(word, tests);
  if (named.size > 1) {
    throw new BenchError('ambiguous-test', `${word} could mean ${named.size} different tests or files.`, {
      details: [...named.keys()].slice(0, MOST_SHOWN),
      remedy: 'Give more of its id, or its file.',
    });
  }
  const [ids] = named.values();
  if (ids) return ids;

  const { spelling, unit } = parseTestId(word);
  if (isFile(path)) return [path];
  if (spelling === 'pytest' && (isFile(unit) || tests.some(({ id }) => parseTestId(id).unit === unit)))
    return [word];
  throw new BenchError('unknown-test', `No test or file of this attempt is called ${word}.`, {
    details: tests
      .flatMap(({ id }) => (id.toLowerCase().includes(word.toLowerCase()) ? [id] : []))
      .slice(0, MOST_SHOWN),
    remedy: 'Give an id, a name, or a path from the root of the repository. `--list` shows the ids.',
  });
}

/** The ids under each file, class or test whose name ends with the word. */
function namesakesOf(word: string, tests: readonly KnownTest[]): Map<string, string[]> {
  const joined = (parts: readonly string[]): string => parts.join('::').replace(/::(?=[[(])/, '');
  const dotted = (text: string): string => `.${text.replace(/::|[/#]| > /g, '.')}`;
  const ending = dotted(word);
  const found = new Map<string, string[]>();
  for (const test of word === '' ? [] : tests) {
    const file = fileOf(test);
    const { spelling, unit } = parseTestId(test.id);
    const outers = spelling === 'plain' ? [file] : [file, unit];
    const names = test.names ?? testPath(test.id, test.location).slice(1);
    // A module may stand for its file.
    const isNamed = (inner: readonly string[]): boolean =>
      outers.some((outer) => dotted(joined([outer, ...inner])).endsWith(ending));
    const owner = [[], ...names.map((_, index) => names.slice(0, index + 1))].find(isNamed);
    if (owner) append(found, joined([file, ...owner]), test.id);
  }
  return found;
}

/** What a runner is asked for. An entry is a test's id, or the path of a file that is to run whole. */
export function selectionOf(
  entries: readonly string[],
  { tests, plan }: Listing,
  isFile: (path: string) => boolean,
): Selection {
  const known = new Map(tests.map((test) => [test.id, test]));
  const wanted = new Set(entries);
  const isWholeFile = (entry: string): boolean =>
    known.has(entry) ? plan.listsFiles === true && !known.get(entry)?.location : isFile(entry);
  const files = new Set(entries.filter(isWholeFile));
  if (plan.listsFiles) {
    // A file may have more tests than can be read from its text.
    const partial = new Set(tests.filter(({ id }) => !wanted.has(id)).map(fileOf));
    for (const test of tests) if (!partial.has(fileOf(test))) files.add(fileOf(test));
  }

  const homes = new Map(tests.map((test) => [parseTestId(test.id).unit, fileOf(test)]));
  const chosen = [...wanted].flatMap((id): ChosenTest[] => {
    const { spelling, unit } = parseTestId(id);
    const test = known.get(id);
    const path = test?.location?.path ?? (spelling === 'pytest' ? (homes.get(unit) ?? unit) : undefined);
    if (path !== undefined && id === unit && spelling === 'pytest') files.add(path);
    return [{ id, path, names: test?.names }];
  });
  return {
    files: [...files],
    tests: chosen.filter(({ id, path }) => !files.has(id) && !files.has(path ?? id)),
  };
}

/** Those of `ids` that are one of these entries, a case of one, or in one that is a file. */
export function within(entries: readonly string[], ids: readonly string[]): string[] {
  const wanted = new Set(entries);
  const units = new Set(entries.map((entry) => parseTestId(entry).unit));
  return ids.filter((id) => {
    const { unit, parameter = '' } = parseTestId(id);
    // A file that could not be imported fails under its own name.
    if (id === unit && units.has(id)) return true;
    return [id, id.slice(0, id.length - parameter.length), unit].some((name) => wanted.has(name));
  });
}

export function fileOf({ id, location }: KnownTest): string {
  return location?.path ?? parseTestId(id).unit;
}
