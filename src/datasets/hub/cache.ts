import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';

const savedSplit = z.object({
  version: z.literal(1),
  split: z.string(),
  /** Every split that the dataset had at the time, downloaded or not. */
  siblings: z.array(z.string()),
  files: z.array(z.object({ path: z.string(), blob: z.string().regex(/^\w+$/) })),
});
export type SavedSplit = z.infer<typeof savedSplit>;

const tree = z.object({
  revision: z.string(),
  files: z.array(z.object({ path: z.string(), oid: z.string(), size: z.number() })),
});
/** The files of one commit. */
export type Tree = z.infer<typeof tree>;
export type RemoteFile = Tree['files'][number];

const TREE = 'tree-1';

/** What was downloaded of one dataset. Names here are digests, so nothing that a server says becomes a path. */
export class HubCache {
  readonly folder: string;

  constructor(cacheFolder: string, endpoint: string, name: string) {
    this.folder = join(cacheFolder, 'hub', digest(endpoint, name));
  }

  pathOf(blob: string): string {
    return join(this.folder, blob);
  }

  has(file: RemoteFile): boolean {
    return existsSync(this.pathOf(blobOf(file)));
  }

  /** Called once all of its files are in place, so that a failed update leaves the earlier copy usable. */
  async saveSplit(saved: SavedSplit): Promise<void> {
    await this.write(`${digest(saved.split)}.json`, saved);
    await rm(this.pathOf(TREE), { force: true });
  }

  /** The splits that can be read with no network. */
  async splits(): Promise<SavedSplit[]> {
    const names = await readdir(this.folder).catch(() => []);
    const saved = await Promise.all(
      names.filter((name) => name.endsWith('.json')).map((name) => this.read(name, savedSplit)),
    );
    return saved
      .filter((split) => split !== undefined)
      .filter(({ files }) => files.every(({ blob }) => existsSync(this.pathOf(blob))));
  }

  /** Kept only for a repository that is read as task folders. */
  saveTree(saved: Tree): Promise<void> {
    return this.write(TREE, saved);
  }

  tree(): Promise<Tree | undefined> {
    return this.read(TREE, tree);
  }

  private async write(name: string, record: object): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await writeFileAtomic(this.pathOf(name), JSON.stringify(record));
  }

  private async read<T>(name: string, shape: z.ZodType<T>): Promise<T | undefined> {
    try {
      return shape.parse(JSON.parse(await readFile(this.pathOf(name), 'utf8')));
    } catch {
      return undefined;
    }
  }
}

/** A file keeps this name through the commits that leave it alone. */
export function blobOf({ path, oid, size }: RemoteFile): string {
  return digest(path, oid, size);
}

export function digest(...parts: readonly (string | number)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24);
}
