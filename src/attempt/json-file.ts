import { readFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { BenchError, codeOf, messageOf } from '../model/errors';

/** Reads a file that `writeJson` wrote. Undefined if there is none. */
export async function readJson<T>(path: string): Promise<T | undefined> {
  try {
    return JSON.parse(await readFile(path, 'utf8')) as T;
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT' || codeOf(cause) === 'ENOTDIR') return undefined;
    throw cause instanceof SyntaxError ? damaged(path, messageOf(cause)) : cause;
  }
}

export async function requireJson<T>(path: string): Promise<T> {
  const value = await readJson<T>(path);
  if (value === undefined) throw damaged(path, 'It is missing.');
  return value;
}

export function writeJson(path: string, value: unknown): Promise<void> {
  return writeFileAtomic(path, `${JSON.stringify(value)}\n`);
}

function damaged(path: string, detail: string): BenchError {
  return new BenchError('damaged-store', `${path} cannot be read.`, {
    details: [detail],
    remedy:
      'Restore it from a backup, or copy your files out of the workspace folder and open the task again.',
  });
}
