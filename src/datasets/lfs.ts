// A clone made without Git LFS has a few lines of text in place of each large file.
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { BenchError } from '../model/errors';

export const LFS_REMEDY = 'Run `git lfs pull` in its repository.';

const POINTER = /^\uFEFF?\s*version https:\/\/git-lfs/;
const MAX_POINTER_BYTES = 1024;

export function isLfsPointer(head: Buffer): boolean {
  return POINTER.test(head.toString());
}

export function lfsPointerError(code: string, name: string): BenchError {
  return new BenchError(code, `${name} is a Git LFS pointer, not the data.`, { remedy: LFS_REMEDY });
}

export async function isLfsPointerFile(path: string): Promise<boolean> {
  try {
    const stats = await stat(path);
    return stats.isFile() && stats.size < MAX_POINTER_BYTES && isLfsPointer(await readFile(path));
  } catch {
    // Whoever needs the file will say what is wrong with it.
    return false;
  }
}

/** The pointers in a folder, among the relative paths that `isWanted` accepts. A subfolder's ends in a slash. */
export async function lfsPointersIn(
  root: string,
  isWanted: (path: string) => boolean = () => true,
  parent = '',
): Promise<string[]> {
  const pointers: string[] = [];
  for (const entry of await readdir(join(root, parent), { withFileTypes: true }).catch(() => [])) {
    const path = posix.join(parent, entry.name, entry.isDirectory() ? '/' : '');
    if (entry.name === '.git' || !isWanted(path)) continue;
    if (entry.isDirectory()) pointers.push(...(await lfsPointersIn(root, isWanted, path)));
    else if (entry.isFile() && (await isLfsPointerFile(join(root, path)))) pointers.push(path);
  }
  return pointers.sort();
}
