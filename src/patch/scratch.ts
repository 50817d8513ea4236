// A temporary repository whose files live only in its index.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { FileEntry } from '../model/file';
import { git, type GitOptions } from './git';
import { GIT_MODES, readBlobs } from './objects';

/** No path reaches the disk, so the host's file system must have no say in which names are valid or equal. */
export const LIKE_LINUX = [
  'ignoreCase=false',
  'precomposeUnicode=false',
  'protectNTFS=false',
  'protectHFS=false',
  'fileMode=true',
  'symlinks=true',
].flatMap((setting) => ['-c', `core.${setting}`]);

export async function inScratchRepository<T>(
  signal: AbortSignal | undefined,
  work: (repository: GitOptions) => Promise<T>,
): Promise<T> {
  const repository = { cwd: await mkdtemp(join(tmpdir(), 'benchside-apply-')), signal };
  try {
    await git(['init', '--quiet', '--template='], repository);
    return await work(repository);
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    await rm(repository.cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

export async function stage(
  files: readonly (readonly [string, FileEntry])[],
  repository: GitOptions,
): Promise<void> {
  if (files.length === 0) return;
  for (const [index, [, { content }]] of files.entries()) {
    await writeFile(join(repository.cwd, String(index)), content);
  }
  const hashed = await git(['hash-object', '-w', '--no-filters', '--stdin-paths'], {
    ...repository,
    stdin: files.map((_, index) => `${index}\n`).join(''),
  });
  const blobs = hashed.toString().split('\n');
  await git([...LIKE_LINUX, 'update-index', '-z', '--index-info'], {
    ...repository,
    stdin: files.map(([path, { kind }], index) => `${GIT_MODES[kind]} ${blobs[index]}\t${path}\0`).join(''),
  });
}

export async function staged(repository: GitOptions): Promise<Map<string, FileEntry>> {
  const listing = (await git([...LIKE_LINUX, 'ls-files', '--stage', '-z'], repository)).toString();
  const entries = [...listing.matchAll(/(\d+) (\w+) \d\t([^\0]*)\0/g)];
  return readBlobs(
    entries.map(([, mode = '', blob = '', path = '']) => ({ path, mode, blob })),
    repository,
  );
}
