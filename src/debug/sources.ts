import { posix } from 'node:path';
import { PathMap, type Place } from '../language/path-map';
import { amongTests } from '../quick/platform';
import type { Suite } from '../quick/suite';
import type { Sandbox } from '../sandbox/sandbox';
import { sourceTree } from '../scoring/source-tree';
import { TOOLS_FOLDER } from '../tools/folder';

/**
 * Where the user finds a file of the warm container. A `copy` is of one that the work container does not have: a hidden
 * test, or what the task's set-up has installed. Its path is relative in the repository, and else absolute.
 */
export type Source = Place | { readonly side: 'copy'; readonly path: string; readonly text?: string };

/** A filter of debugpy's. The first that matches a file decides whether it is stepped into and shown in stacks. */
export type Rule = ({ readonly path: string } | { readonly module: string }) & { readonly include: boolean };

/** Written as the container is made, so anything newer came with the task's set-up. */
const MADE = '/opt/.benchside/state/variables';
const FOLDERS =
  'import os, sysconfig; print("\\nroot=%s\\npackages=%s" % (os.path.realpath(os.sys.argv[1]), sysconfig.get_path("purelib")))';

/** The runners' machinery, unless it is the task's own repository. */
const MACHINERY = [
  `${TOOLS_FOLDER}/**`,
  '/**/*-packages/_pytest/**',
  '/**/*-packages/pluggy/**',
  '/**/lib/python3*/unittest/**',
];

/** Translates between the files that the tests run and the documents that the user has. */
export class Sources {
  private readonly found = new Map<string, Source>();

  constructor(
    private readonly suite: Suite,
    private readonly sandbox: Sandbox,
    /** The real path of the repository that holds the tests. */
    private readonly root: string,
    /** Where the workspace's files run from. */
    private readonly paths: PathMap,
    private readonly signal: AbortSignal,
  ) {}

  /** `python` starts the tests' interpreter. */
  static async find(
    suite: Suite,
    sandbox: Sandbox,
    python: readonly string[],
    signal: AbortSignal,
  ): Promise<Sources> {
    const { folder, record } = suite.attempt;
    const argv = amongTests({ argv: [...python, '-c', FOLDERS, record.root] });
    const { stdout } = await sandbox.exec(argv, { cwd: record.root, signal });
    const [, root = record.root, packages = root] =
      /^root=(\/.*)\npackages=(\/.*)$/m.exec(stdout.toString()) ?? [];
    return new Sources(suite, sandbox, root, new PathMap(suite.plan.apart ? packages : root, folder), signal);
  }

  get rules(): Rule[] {
    const rule = (path: string, include: boolean): Rule => ({ path, include });
    const { plan, facts } = this.suite;
    // Tests that run apart from the solver's files do so in the complete repository, which is the answer.
    const tests = [...facts.hiddenPaths, ...plan.failToPass].map((path) => posix.resolve(this.root, path));
    const answer = plan.apart
      ? [...tests.map((path) => rule(path, true)), rule(`${this.root}/**`, false)]
      : [];
    return [...answer, ...MACHINERY.map((path) => rule(path, false)), { module: 'runpy', include: false }];
  }

  /** The file on which a breakpoint in this document goes, or why there is none. */
  fileOf(source: Source | undefined): { readonly path: string } | { readonly reason: string } {
    if (source?.side === 'copy') return { path: posix.resolve(this.root, source.path) };
    const path =
      source?.side === 'mirror' ? this.paths.containerPath(source.hostPath) : source?.containerPath;
    if (path === undefined) return { reason: 'The tests do not run this document.' };
    if (!this.hiddenFile(path)) return { path };
    return {
      reason:
        'A hidden test runs in place of this file. Open it from the Testing view, and set the breakpoint there.',
    };
  }

  /** The paths are the container's, and untrusted. */
  async sourcesOf(paths: readonly string[]): Promise<ReadonlyMap<string, Source>> {
    const libraries = new Map<string, string>();
    for (const path of paths.filter((path) => !this.found.has(path))) {
      const source =
        this.hiddenFile(posix.resolve(this.root, path)) ?? this.paths.place(posix.resolve(this.root, path));
      this.found.set(path, source);
      if (source.side === 'container') libraries.set(source.containerPath, path);
    }
    for (const [containerPath, text] of await this.installed([...libraries.keys()]))
      this.found.set(libraries.get(containerPath) ?? '', {
        side: 'copy',
        path: this.nameOf(containerPath),
        text,
      });
    return this.found;
  }

  private hiddenFile(containerPath: string): Source | undefined {
    const { hidden, plan } = this.suite;
    const path = this.nameOf(containerPath);
    const entry = hidden.get(path) ?? plan.outsideFiles?.get(containerPath);
    return entry && { side: 'copy', path, text: entry.content.toString() };
  }

  private nameOf(containerPath: string): string {
    const relative = posix.relative(this.root, containerPath);
    return relative.startsWith('../') ? containerPath : relative;
  }

  /** The text of those of these files that the image does not have. */
  private async installed(paths: readonly string[]): Promise<ReadonlyMap<string, string>> {
    if (paths.length === 0) return new Map();
    const { sandbox, root, signal } = this;
    const { stdout } = await sandbox.exec(['find', ...paths, '-prune', '-newer', MADE], { cwd: '/', signal });
    const newer = new Set(stdout.toString().split('\n'));
    // The work container has none of a repository that is kept apart.
    const isApart = (path: string): boolean => this.paths.root !== root && path.startsWith(`${root}/`);
    return sourceTree(sandbox, root, signal).read(paths.filter((path) => newer.has(path) || isApart(path)));
  }
}
