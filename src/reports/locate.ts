import { posix } from 'node:path';
import type { SourceLine } from '../model/score';
import { definitionsIn } from '../symbols/functions';
import { isSourceFile, type SourceFiles } from './source-files';
import { parseTestId, type TestId } from './test-id';

/** A file that may define a test, and the names that lead to the test within it. */
export interface Home {
  readonly path: string;
  readonly names: readonly string[];
}

const MAX_NAMESAKES = 3;

/** The base names of the files that may define this test. */
export function homeFileNames(id: string): string[] {
  return homeSuffixes(parseTestId(id))
    .map(({ path }) => posix.basename(path))
    .filter(isSourceFile);
}

/** Likeliest first. */
export function homesOf(id: string, files: SourceFiles): Home[] {
  const test = parseTestId(id);
  return homeSuffixes(test).flatMap(({ path: suffix, names }) => {
    if (test.spelling === 'pytest')
      return [files.match(suffix) ?? []].flat().map((path) => ({ path, names }));
    const paths = files.endingWith(suffix);
    const likely = test.spelling === 'cargo' ? paths.filter((path) => inBinary(path, test.unit)) : paths;
    return likely.slice(0, MAX_NAMESAKES).map((path) => ({ path, names }));
  });
}

function homeSuffixes({ spelling, unit, names }: TestId): Home[] {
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
      return [];
  }
}

/** Each module of the id is either a file of its own or written out inside its parent. */
function rustSuffixes(binary: string, names: readonly string[]): Home[] {
  const modules = names.slice(0, -1).flatMap((_, index) => {
    const folders = names.slice(0, index + 1).join('/');
    return [`${folders}.rs`, `${folders}/mod.rs`].map((path) => ({ path, names: names.slice(index + 1) }));
  });
  const roots = [...new Set([binary, binary.replaceAll('_', '-')])]
    .flatMap((name) => [`tests/${name}.rs`, `tests/${name}/main.rs`])
    .concat('src/lib.rs', 'src/main.rs');
  return [...modules.reverse(), ...roots.map((path) => ({ path, names }))];
}

/** A binary is named after its test file or its package, unless the package is the repository itself. */
function inBinary(path: string, binary: string): boolean {
  const parts = path.replace(/\.rs$/, '').replaceAll('-', '_').split('/');
  return parts[0] === 'src' || parts.includes(binary.replaceAll('-', '_'));
}

/** Finds the line of a test's name, parsing each file once. */
export class Locator {
  private readonly outlines = new Map<string, ReadonlyMap<string, number>>();

  constructor(private readonly texts: ReadonlyMap<string, string>) {}

  /** A test that its file does not define, such as an inherited one, gets its class or else the file. */
  async locate(homes: readonly Home[]): Promise<SourceLine | undefined> {
    const present = homes.filter(({ path }) => this.texts.has(path));
    const depth = Math.max(0, ...present.map(({ names }) => names.length));
    for (let dropped = 0; dropped < depth; dropped++) {
      for (const { path, names } of present) {
        const line = (await this.outlineOf(path)).get(
          names.slice(0, Math.max(names.length - dropped, 0)).join('.'),
        );
        if (line !== undefined) return { path, line };
      }
    }
    return present[0] && { path: present[0].path, line: 1 };
  }

  private async outlineOf(path: string): Promise<ReadonlyMap<string, number>> {
    let outline = this.outlines.get(path);
    if (!outline) {
      const definitions = (await definitionsIn(path, this.texts.get(path) ?? '')) ?? [];
      // Of two definitions with one name, Python runs the later.
      outline = new Map(definitions.map(({ name, nameLine }) => [name, nameLine]));
      this.outlines.set(path, outline);
    }
    return outline;
  }
}
