import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import dockerignore from '@balena/dockerignore';
import { pack } from 'tar-stream';
import { codeOf } from '../../model/errors';

interface Entry {
  /** Relative, with forward slashes. */
  readonly name: string;
  readonly type: 'file' | 'directory' | 'symlink';
  readonly mode: number;
  readonly size: number;
  readonly linkname?: string;
}

/** What a build may see of a host folder. Links stay links, so nothing outside the folder is read. */
export interface BuildContext {
  readonly folder: string;
  readonly entries: readonly Entry[];
}

export async function readContext(folder: string, signal: AbortSignal): Promise<BuildContext> {
  const rules = await readFile(join(folder, '.dockerignore'), 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw error;
  });
  const ignore = dockerignore({ ignorecase: false }).add(rules);
  const hasExceptions = /^\s*!/m.test(rules);
  const entries: Entry[] = [];
  async function walk(parent: string): Promise<void> {
    for (const child of (await readdir(join(folder, parent))).sort()) {
      signal.throwIfAborted();
      const name = posix.join(parent, child);
      // The engine needs these two, and drops them itself if they are ignored.
      const isWanted = name === 'Dockerfile' || name === '.dockerignore' || !ignore.ignores(name);
      const entry = isWanted || hasExceptions ? await describe(folder, name) : undefined;
      if (entry && isWanted) entries.push(entry);
      if (entry?.type === 'directory') await walk(name);
    }
  }
  await walk('');
  return { folder, entries };
}

async function describe(folder: string, name: string): Promise<Entry | undefined> {
  const stats = await lstat(join(folder, name));
  // Windows has no executable bit, so the `docker` command sets it on everything.
  const mode = process.platform === 'win32' ? 0o755 : stats.mode & 0o777;
  if (stats.isFile()) return { name, mode, type: 'file', size: stats.size };
  if (stats.isDirectory()) return { name, mode, type: 'directory', size: 0 };
  if (!stats.isSymbolicLink()) return undefined;
  return { name, mode, type: 'symlink', size: 0, linkname: await readlink(join(folder, name)) };
}

/** Depends on names, modes and content, and not on where the folder is or when it was written. */
export async function digestOf({ folder, entries }: BuildContext, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  for (const entry of entries) {
    hash.update(JSON.stringify(entry));
    if (entry.type !== 'file') continue;
    for await (const chunk of createReadStream(join(folder, entry.name), { signal }))
      hash.update(chunk as Buffer);
  }
  return hash.digest('hex');
}

export function archiveOf({ folder, entries }: BuildContext): Readable {
  const archive = pack();
  async function fill(): Promise<void> {
    for (const entry of entries) {
      if (entry.type !== 'file') archive.entry({ ...entry }, '');
      else {
        const content = archive.entry({ ...entry }) as unknown as NodeJS.WritableStream;
        await pipeline(createReadStream(join(folder, entry.name)), content);
      }
    }
    archive.finalize();
  }
  fill().catch((error: Error) => archive.destroy(error));
  return Readable.from(archive);
}
