import { posix } from 'node:path';
import { hasTitledTests, isSourceFile, type SourceFiles } from './source-files';
import { parseTestId, type TestId } from './test-id';

/** A file that may define a test, and the names that lead to the test within it. */
export interface Home {
  readonly path: string;
  readonly names: readonly string[];
  /** The id names no file, and `names` holds just its bare name or docstring, which the file may well lack. */
  readonly isGuess?: boolean;
}

const MAX_NAMESAKES = 3;

/** The base names of the files that may define this test. `targets` are what the test command was asked to run. */
export function homeFileNames(id: string, targets: readonly string[]): string[] {
  return homeSuffixes(parseTestId(id), targets)
    .map(({ path }) => posix.basename(path))
    .filter(isSourceFile);
}

/** Likeliest first. */
export function homesOf(id: string, targets: readonly string[], files: SourceFiles): Home[] {
  const test = parseTestId(id);
  return homeSuffixes(test, targets).flatMap(({ path: suffix, ...home }) => {
    if (test.spelling === 'pytest')
      return [files.match(suffix) ?? []].flat().map((path) => ({ path, ...home }));
    const paths = files.endingWith(suffix);
    const likely = test.spelling === 'cargo' ? paths.filter((path) => inBinary(path, test.unit)) : paths;
    return likely.slice(0, MAX_NAMESAKES).map((path) => ({ path, ...home }));
  });
}

function homeSuffixes({ spelling, unit, names }: TestId, targets: readonly string[]): Home[] {
  const folders = unit.replaceAll('.', '/');
  switch (spelling) {
    case 'pytest':
      return [{ path: unit, names }];
    case 'unittest':
      return [`${folders}.py`, `${folders}/__init__.py`].map((path) => ({ path, names }));
    case 'junit':
      return ['java', 'scala', 'kt'].map((extension) => ({
        path: `${folders}.${extension}`,
        names: [posix.basename(folders), ...names],
      }));
    case 'cargo':
      return rustSuffixes(unit, names);
    case 'plain':
      return targets.map(fileOf).map((path) => ({ path, names: [unit], isGuess: true }));
  }
}

function fileOf(target: string): string {
  return target.endsWith('.py') || hasTitledTests(target)
    ? posix.normalize(target)
    : `${target.replaceAll('.', '/')}.py`;
}

/** Some lists leave the binary out, and then what seems to be its name is a module's. */
function rustSuffixes(binary: string, names: readonly string[]): Home[] {
  const roots = [...new Set([binary, binary.replaceAll('_', '-')])]
    .flatMap((name) => [`tests/${name}.rs`, `tests/${name}/main.rs`])
    .concat('src/lib.rs', 'src/main.rs');
  return [
    ...rustModules(names),
    ...roots.map((path) => ({ path, names })),
    ...rustModules([binary, ...names]).map((home) => ({ ...home, isGuess: true })),
  ];
}

/** Each module of the id is either a file of its own or written out inside its parent. Innermost first. */
function rustModules(names: readonly string[]): Home[] {
  const modules = names.slice(0, -1).flatMap((_, index) => {
    const folders = names.slice(0, index + 1).join('/');
    return [`${folders}.rs`, `${folders}/mod.rs`].map((path) => ({ path, names: names.slice(index + 1) }));
  });
  return modules.reverse();
}

/** A binary is named after its test file or its package, unless the package is the repository itself. */
function inBinary(path: string, binary: string): boolean {
  const parts = path.replace(/\.rs$/, '').replaceAll('-', '_').split('/');
  return parts[0] === 'src' || parts.includes(binary.replaceAll('-', '_'));
}
