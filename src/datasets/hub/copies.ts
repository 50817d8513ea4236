// Task folders of the Hub, put together in the cache. A copy appears whole or not at all, and never changes.
import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, mkdir, open, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import pMap from 'p-map';
import { LAYOUTS } from '../../benchmarks/registry';
import { blobOf, digest, type RemoteFile } from './cache';
import type { HubRepository } from './repository';
import type { RemoteFolder } from './task-tree';

export const PARALLEL_DOWNLOADS = 8;

/** Of every layout, since each benchmark in turn is asked whether a folder is its own. */
const NAMING_FILES = LAYOUTS.flatMap(({ marker, naming = [] }) => [marker, ...naming]);
const STAND_INS = new Map(LAYOUTS.flatMap(({ standIns = {} }) => Object.entries(standIns)));
/** For any other file. It is a comment in YAML, in TOML and to a shell. */
const STAND_IN = '#\n';
/** No reader looks deeper than this, but for a Dockerfile. */
const OUTLINE_DEPTH = 3;

/** An outline has the files that name the task, and stand-ins for the others. It is good only for a listing. */
export type Extent = 'outline' | 'whole';

export class FolderCopies {
  private readonly home: string;
  private readonly name: string;

  constructor(
    { cache, name }: HubRepository,
    private readonly folder: RemoteFolder,
  ) {
    this.home = join(cache.folder, 'tasks', digest(folder.path));
    this.name = posix.basename(folder.path || name);
  }

  /** The copy of the listed version, if it has been made. */
  current(extent: Extent): string | undefined {
    const path = join(this.versionPath(extent), this.name);
    return existsSync(path) ? path : undefined;
  }

  /** The newest copy of any version. A whole one serves as an outline too. */
  async latest(extent: Extent): Promise<string | undefined> {
    const names = await readdir(this.home).catch(() => []);
    const copies = await pMap(
      names.filter((name) => name.startsWith('whole') || name.startsWith(extent)),
      async (name) => ({ name, madeMs: (await stat(join(this.home, name))).mtimeMs }),
    );
    const [newest] = copies.sort((a, b) => b.madeMs - a.madeMs);
    return newest && join(this.home, newest.name, this.name);
  }

  /** `download` gives the path of a file's content. What it fetched before a failure is not fetched again. */
  async make(extent: Extent, download: (file: RemoteFile) => Promise<string>): Promise<string> {
    const { files } = this.folder;
    const isFetched = (path: string): boolean => extent === 'whole' || NAMING_FILES.includes(path);
    const contents = new Map<string, string>();
    await pMap(
      [...files].filter(([path]) => isFetched(path)),
      async ([path, file]) => contents.set(path, await download(file)),
      { concurrency: PARALLEL_DOWNLOADS },
    );

    const partial = join(this.home, `${randomUUID()}.partial`);
    try {
      for (const path of files.keys()) {
        const content = contents.get(path);
        if (!content && path.split('/').length > OUTLINE_DEPTH && !path.endsWith('/Dockerfile')) continue;
        const target = join(partial, this.name, path);
        await mkdir(dirname(target), { recursive: true });
        await (content ? place(content, target) : writeFile(target, STAND_INS.get(path) ?? STAND_IN));
      }
      await rename(partial, this.versionPath(extent)).catch((error: unknown) => {
        // Another process may have made the same copy meanwhile.
        if (!this.current(extent)) throw error;
      });
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
    return join(this.versionPath(extent), this.name);
  }

  private versionPath(extent: Extent): string {
    return join(this.home, `${extent}-${digest([...this.folder.files.values()].map(blobOf).join())}`);
  }
}

/** The Hub keeps no modes, so whatever starts as a program is made executable. */
async function place(content: string, target: string): Promise<void> {
  await copyFile(content, target, constants.COPYFILE_FICLONE);
  const file = await open(target);
  const { buffer } = await file.read({ buffer: Buffer.alloc(4) }).finally(() => file.close());
  const head = buffer.toString('latin1');
  await chmod(target, head.startsWith('#!') || head === '\x7fELF' || target.endsWith('.sh') ? 0o755 : 0o644);
}
