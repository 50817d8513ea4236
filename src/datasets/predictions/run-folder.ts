import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, posix, relative, sep } from 'node:path';
import { isInside } from '../../benchmarks/host-path';
import { parseJson } from '../../model/json';
import type { Log } from '../../model/score';
import { decodeInTurns } from '../../threads/text';
import { readContent } from '../content';
import { byName, PASSED_OVER } from '../layouts';
import { plainName } from './names';

/**
 * One folder of a run's output. Containers wrote parts of it, so no link is followed out of the folder that the
 * reading started from. Files go by their plain names, whether or not they were gzipped since.
 */
export class RunFolder {
  private constructor(
    readonly path: string,
    private readonly root: string,
    private readonly files: ReadonlyMap<string, string>,
    readonly folders: readonly string[],
    /** The names of links that lead outside. */
    readonly escapes: readonly string[],
  ) {}

  static async open(path: string): Promise<RunFolder> {
    const real = await realpath(path);
    return RunFolder.list(real, real);
  }

  private static async list(path: string, root: string): Promise<RunFolder> {
    const files = new Map<string, string>();
    const folders: string[] = [];
    const escapes: string[] = [];
    const entries = await readdir(path, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => byName(a.name, b.name))) {
      const { name } = entry;
      if (PASSED_OVER.test(name)) continue;
      const target = entry.isSymbolicLink()
        ? await realpath(join(path, name)).catch(() => undefined)
        : undefined;
      if (target && !isInside(root, target)) escapes.push(name);
      // A link to a folder inside, such as `latest`, would only list a run twice.
      else if (entry.isDirectory()) folders.push(name);
      else if ((target ? await stat(target) : entry).isFile() && !files.has(plainName(name)))
        files.set(plainName(name), name);
    }
    return new RunFolder(path, root, files, folders, escapes);
  }

  get name(): string {
    return basename(this.path);
  }

  /** How far below the folder that the reading started from. */
  get depth(): number {
    return this.path === this.root ? 0 : relative(this.root, this.path).split(sep).length;
  }

  get fileNames(): string[] {
    return [...this.files.keys()];
  }

  has(name: string): boolean {
    return this.files.has(name);
  }

  pathOf(name: string): string {
    return join(this.path, this.files.get(name) ?? name);
  }

  /** What messages call this folder, or an entry of it. */
  label(name = ''): string {
    return relative(this.root, this.pathOf(name)).split(sep).join(posix.sep) || this.name;
  }

  async child(...[name, ...rest]: string[]): Promise<RunFolder | undefined> {
    if (name === undefined) return this;
    if (!this.folders.includes(name)) return undefined;
    return (await RunFolder.list(join(this.path, name), this.root)).child(...rest);
  }

  async read(name: string): Promise<Buffer | undefined> {
    return this.has(name) ? readContent(this.pathOf(name)) : undefined;
  }

  /** Undefined when it is missing, or not JSON. */
  async json(name: string): Promise<unknown> {
    return parseJson((await this.read(name))?.toString());
  }

  async log(name: string): Promise<Log> {
    return { name, text: await decodeInTurns(await readContent(this.pathOf(name))) };
  }

  async modifiedAt(name: string): Promise<string> {
    return (await stat(this.pathOf(name))).mtime.toISOString();
  }
}
