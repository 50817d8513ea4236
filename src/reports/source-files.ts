import { posix } from 'node:path';
import { append } from '../model/multimap';
import type { StackFrame } from '../model/score';
import type { PrintedFrame } from './report';

const SOURCE_FILE =
  /^[^\0\n<]+\.(?:pyx?|pyi|pxd|pxi|java|scala|kt|groovy|rs|go|c|cc|cpp|cxx|h|hpp|[cm]?[jt]sx?)$/;
const RUNNER_FILE = new RegExp(
  [
    String.raw`-packages/(?:_pytest/|pytest/|pluggy/|xdist/|pytest_timeout\.py)`,
    String.raw`(?:^|/)(?:[Ll]ib|python[\d.]+)/(?:unittest/(?:case|async_case|loader|main|runner|suite)\.py|importlib/(?:__init__|_bootstrap\w*)\.py|runpy\.py)`,
    String.raw`^/rustc/|/library/(?:std|core|alloc|test)/src/`,
  ].join('|'),
);
const MAX_FRAMES = 40;

/** The frames worth showing. A deep recursion keeps both of its ends. */
export function ownFrames(frames: readonly PrintedFrame[]): PrintedFrame[] {
  const own = frames.filter(({ path, line }) => line > 0 && isSourceFile(path) && !RUNNER_FILE.test(path));
  return own.length > MAX_FRAMES ? [...own.slice(0, MAX_FRAMES / 2), ...own.slice(-MAX_FRAMES / 2)] : own;
}

export function isSourceFile(path: string): boolean {
  return path.length < 1000 && SOURCE_FILE.test(path);
}

/** Go's and JavaScript's tests are listed by a name that tells nothing of their file. */
export function hasTitledTests(path: string): boolean {
  return /_test\.go$|\.[cm]?[jt]sx?$/.test(path);
}

/** Turns the paths that ids and traces hint at into those of files in the repository. */
export class SourceFiles {
  private readonly bySuffix = new Map<string, string[]>();

  constructor(
    private readonly root: string,
    paths: readonly string[],
  ) {
    // The shortest path comes first, since longer ones tend to be copies: built, installed or vendored.
    for (const path of paths.toSorted((a, b) => a.length - b.length)) {
      const parts = path.split('/');
      parts.forEach((_, index) => append(this.bySuffix, parts.slice(index).join('/'), path));
    }
  }

  endingWith(suffix: string): readonly string[] {
    return this.bySuffix.get(suffix) ?? [];
  }

  /** For a path that may start at another folder than the root, above or below it. */
  match(printed: string): string | undefined {
    const inside = this.normalise(printed);
    const parts = (posix.isAbsolute(inside) ? printed : inside)
      .split('/')
      .filter((part) => /[^.]/.test(part));
    const suffixes = parts.map((_, index) => parts.slice(index).join('/'));
    return this.endingWith(parts.join('/'))[0] ?? suffixes.find((suffix) => this.has(suffix));
  }

  /** Of several files that a frame may mean, it gets the one nearest to the test. */
  resolve(frames: readonly PrintedFrame[], testPath = ''): StackFrame[] {
    return frames.flatMap(({ path: printed, line, name, partial }) => {
      const normal = this.normalise(printed);
      const isCertain = posix.isAbsolute(printed) || (!partial && this.has(normal));
      const found = isCertain ? normal : nearest(this.endingWith(normal), testPath);
      // A partial path with no file in the repository is a library's, whose source is not there to open.
      const path = found ?? (partial ? undefined : normal);
      return path === undefined ? [] : [{ path, line, ...(name ? { name } : {}) }];
    });
  }

  private has(path: string): boolean {
    return this.endingWith(path)[0] === path;
  }

  /** Relative inside the root, absolute outside it. */
  private normalise(path: string): string {
    const absolute = posix.normalize(path.startsWith('/') ? path : `${this.root}/${path}`);
    const prefix = posix.join(this.root, '/');
    return absolute.startsWith(prefix) ? absolute.slice(prefix.length) : absolute;
  }
}

function nearest(paths: readonly string[], to: string): string | undefined {
  const target = to.split('/');
  const shared = (path: string): number => {
    const parts = path.split('/');
    const differs = parts.findIndex((part, index) => part !== target[index]);
    return differs < 0 ? parts.length : differs;
  };
  return paths.reduce<string | undefined>(
    (best, path) => (best === undefined || shared(path) > shared(best) ? path : best),
    undefined,
  );
}
