import { posix } from 'node:path';
import { groupBy } from '../../model/multimap';

/** An installed copy has the repository's paths, and is not the repository. */
const LIBRARY = /(^|\/)(site-packages|dist-packages|node_modules)\//;
const ABSOLUTE = /^(\/|~|[a-z]:\/|\.\.(\/|$))/i;

/** Works out where a solver had the repository, by matching the ends of its paths with the repository's files. */
export class Roots {
  private readonly noted = new Set<string>();
  /** By the folder that would be the root. A relative path that is right as it stands votes for the empty one. */
  private readonly votes = new Map<string, { count: number; isFirm: boolean }>();
  private roots: string[] = [];
  private byName?: Map<string, string[]>;

  /** `known` is a root that needs no evidence. */
  constructor(
    private readonly files: ReadonlySet<string>,
    private readonly known?: string,
  ) {}

  /** Takes more paths as evidence, and says whether that has changed the roots. */
  learn(paths: Iterable<string>): boolean {
    for (const path of paths) {
      if (!this.noted.has(path)) this.vote(normalise(path));
      this.noted.add(path);
    }
    const before = this.roots.join('\0');
    this.roots = this.elect();
    return this.roots.join('\0') !== before;
  }

  /** The path in the repository, which need not exist there. Undefined for one outside it. */
  resolve(logged: string): string | undefined {
    const path = normalise(logged);
    if (this.files.has(path)) return path;
    const root = this.roots.find((each) => path.startsWith(each));
    if (root !== undefined) return path.slice(root.length);
    return ABSOLUTE.test(path) ? undefined : path;
  }

  /** The only file that ends so, for a path that was given from inside some folder. A bare name is too little. */
  complete(path: string): string | undefined {
    if (!path.includes('/') || this.files.has(path)) return undefined;
    this.byName ??= groupBy(this.files, (file) => posix.basename(file));
    const matches = this.byName.get(posix.basename(path))?.filter((file) => file.endsWith(`/${path}`));
    return matches?.length === 1 ? matches[0] : undefined;
  }

  private vote(path: string): void {
    const parts = path.split('/');
    for (let depth = 0; depth < parts.length; depth++) {
      const suffix = parts.slice(depth).join('/');
      const root = path.slice(0, path.length - suffix.length);
      if (!this.files.has(suffix) || LIBRARY.test(root)) continue;
      const { count = 0, isFirm = false } = this.votes.get(root) ?? {};
      this.votes.set(root, { count: count + 1, isFirm: isFirm || suffix.includes('/') });
      if (depth === 0) return;
    }
  }

  private elect(): string[] {
    const ranked = [...this.votes].sort(([a, x], [b, y]) => y.count - x.count || a.length - b.length);
    const roots: string[] = [];
    const add = (root: string): unknown =>
      roots.some((better) => better.startsWith(root) || root.startsWith(better)) || roots.push(root);
    for (const [rank, [root, { isFirm }]] of ranked.entries()) {
      // Beside a likelier root, `/tmp/setup.py` is a namesake and `build/lib/pkg/a.py` is a copy.
      if (root !== '' && (rank === 0 || (isFirm && ABSOLUTE.test(root)))) add(root);
    }
    if (this.known) add(posix.join(this.known, '/'));
    return roots;
  }
}

function normalise(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/'));
}
