import { BenchError } from '../model/errors';

const POINTER = /^\uFEFF?\s*version https:\/\/(git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;

/** A clone made without Git LFS has a few lines of text in place of each large file. */
export function isLfsPointer(head: Buffer): boolean {
  return POINTER.test(head.toString('utf8', 0, 256));
}

export function lfsPointerError(name: string, code = 'lfs-pointer'): BenchError {
  return new BenchError(code, `${name} is a Git LFS pointer, not the data.`, {
    remedy: 'Run `git lfs pull` in its repository.',
  });
}
