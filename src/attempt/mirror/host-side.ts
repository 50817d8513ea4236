import { randomUUID } from 'node:crypto';
import type { Stats } from 'node:fs';
import * as fs from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import pMap from 'p-map';
import type { FileEntry } from '../../model/file';
import { ignoreAbsence } from '../json-file';
import { linkProblem, nameProblem } from './paths';
import { hasSettled, type Refusal, type Side, type Sighting, versionOf, type Write } from './side';

const PARALLEL = { concurrency: 32 };
const IN_THE_WAY = { reason: 'a file, folder or link on this machine is in its way' };

export interface HostHooks {
  /** Windows has no executable bit, so there a file keeps the one that it is known to have. */
  isExecutable?(path: string): boolean;
  /** Called with each file that is about to be replaced or deleted. */
  beforeOverwrite?(path: string, entry: FileEntry): Promise<void>;
}

/** A folder of this machine. It never reads or writes through a link, so nothing leads it out. */
export class HostSide implements Omit<Side, 'scan'> {
  constructor(
    private readonly root: string,
    private readonly hooks: HostHooks = {},
  ) {}

  /** Scans these paths only. One that ends in a slash stands for all that is under it. */
  async scanAt(paths: readonly string[]): Promise<Map<string, Sighting>> {
    const scannedAtMs = Date.now();
    const listed = await Promise.all(paths.map((path) => this.expand(path)));
    const sightings = new Map<string, Sighting>();
    const inspect = this.inspector();
    const sight = async (path: string): Promise<void> => {
      const stats = await inspect(path);
      if (!stats || stats.isDirectory()) return;
      const { size, mode, ino, mtimeMs, ctimeMs } = stats;
      const stamp = [size, mode, ino, mtimeMs, ctimeMs].join();
      sightings.set(path, { size, stamp, settled: hasSettled(ctimeMs, scannedAtMs) });
    };
    await pMap(listed.flat(), sight, PARALLEL);
    return sightings;
  }

  async read(paths: readonly string[]): Promise<Map<string, FileEntry>> {
    const inspect = this.inspector();
    const entries = await pMap(paths, async (path) => this.entry(path, await inspect(path)), PARALLEL);
    return new Map(paths.flatMap((path, index) => (entries[index] ? [[path, entries[index]] as const] : [])));
  }

  async write(writes: readonly Write[]): Promise<Map<string, Refusal>> {
    const refusals = new Map<string, Refusal>();
    for (const write of writes) {
      const { path, entry } = write;
      const reason = nameProblem(path, process.platform) ?? linkProblem(path, entry, process.platform);
      const refusal = reason ? { reason } : await this.replace(write);
      if (refusal) refusals.set(path, refusal);
    }
    return refusals;
  }

  private async replace({ path, expected, entry }: Write): Promise<Refusal | undefined> {
    if (entry && !(await this.makeFolder(posix.dirname(path)))) return IN_THE_WAY;
    const target = this.hostPath(path);
    const stats = await this.inspector()(path);
    if (stats?.isDirectory() && !(await removeIfEmpty(target))) return IN_THE_WAY;
    const current = await this.entry(path, stats);
    if (versionOf(current) !== expected) return 'raced';
    if (current) await this.hooks.beforeOverwrite?.(path, current);

    // Staged beside the mirror, so that no scan meets a half-written file.
    const staged = join(dirname(this.root), `.incoming-${randomUUID()}`);
    if (entry?.kind === 'link') await fs.symlink(entry.content, staged);
    else if (entry)
      await fs.writeFile(staged, entry.content, { mode: entry.kind === 'file' ? 0o666 : 0o777 });

    if (versionOf(await this.entry(path, await lstatIfPresent(target))) !== expected) {
      await fs.rm(staged, { force: true });
      return 'raced';
    }
    if (entry) await fs.rename(staged, target);
    else await this.delete(path);
    return undefined;
  }

  private async delete(path: string): Promise<void> {
    await fs.rm(this.hostPath(path), { force: true });
    let folder = posix.dirname(path);
    while (folder !== '.' && (await removeIfEmpty(this.hostPath(folder)))) folder = posix.dirname(folder);
  }

  /** False when something other than a folder has one of the names on the way. */
  private async makeFolder(folder: string): Promise<boolean> {
    if (folder === '.') return true;
    if (!(await this.makeFolder(posix.dirname(folder)))) return false;
    const stats = await lstatIfPresent(this.hostPath(folder));
    if (!stats) await fs.mkdir(this.hostPath(folder), { recursive: true });
    return !stats || stats.isDirectory();
  }

  /** An `lstat` that finds nothing beyond a link. It remembers folders, so it serves one operation only. */
  private inspector(): (path: string) => Promise<Stats | undefined> {
    const folders = new Map<string, Promise<boolean>>([['.', Promise.resolve(true)]]);
    const inspect = async (path: string): Promise<Stats | undefined> => {
      const parent = posix.dirname(path);
      const isFolder = folders.get(parent) ?? inspect(parent).then((stats) => stats?.isDirectory() ?? false);
      folders.set(parent, isFolder);
      return (await isFolder) ? lstatIfPresent(this.hostPath(path)) : undefined;
    };
    return inspect;
  }

  private async entry(path: string, stats: Stats | undefined): Promise<FileEntry | undefined> {
    const target = this.hostPath(path);
    if (stats?.isSymbolicLink()) return { kind: 'link', content: await fs.readlink(target, 'buffer') };
    if (!stats?.isFile()) return undefined;
    const executable = process.platform === 'win32' ? this.hooks.isExecutable?.(path) : stats.mode & 0o100;
    const content = await fs.readFile(target).catch(ignoreAbsence);
    return content && { kind: executable ? 'executable' : 'file', content };
  }

  /** Git lists a nested repository as one folder, though its files count like any others. */
  private async expand(path: string): Promise<string[]> {
    if (!path.endsWith('/')) return [path];
    const children =
      (await fs.readdir(this.hostPath(path), { withFileTypes: true }).catch(ignoreAbsence)) ?? [];
    const inside = children
      .filter(({ name }) => name !== '.git')
      .map((child) => this.expand(path + child.name + (child.isDirectory() ? '/' : '')));
    return (await Promise.all(inside)).flat();
  }

  private hostPath(path: string): string {
    return join(this.root, path);
  }
}

function lstatIfPresent(path: string): Promise<Stats | undefined> {
  return fs.lstat(path).catch(ignoreAbsence);
}

function removeIfEmpty(folder: string): Promise<boolean> {
  return fs.rmdir(folder).then(
    () => true,
    () => false,
  );
}
