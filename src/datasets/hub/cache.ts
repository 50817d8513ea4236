import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile } from 'node:fs/promises';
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

/** What was downloaded of one dataset. Names on disk are digests, so nothing that a server says becomes a path. */
export class HubCache {
  readonly folder: string;

  constructor(cacheFolder: string, endpoint: string, name: string) {
    this.folder = join(cacheFolder, 'hub', digest(endpoint, name));
  }

  pathOf(blob: string): string {
    return join(this.folder, blob);
  }

  /** Called once all of its files are in place, so that a failed update leaves the earlier copy usable. */
  async save(saved: SavedSplit): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    await writeFileAtomic(join(this.folder, `${digest(saved.split)}.json`), JSON.stringify(saved));
  }

  /** The splits that can be read with no network. */
  async splits(): Promise<SavedSplit[]> {
    const names = await readdir(this.folder).catch(() => []);
    const saved = await Promise.all(
      names.filter((name) => name.endsWith('.json')).map((name) => this.read(name)),
    );
    return saved.flat().filter(({ files }) => files.every(({ blob }) => existsSync(this.pathOf(blob))));
  }

  private async read(name: string): Promise<SavedSplit[]> {
    try {
      return [savedSplit.parse(JSON.parse(await readFile(join(this.folder, name), 'utf8')))];
    } catch {
      return [];
    }
  }
}

export function digest(...parts: readonly (string | number)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 24);
}
