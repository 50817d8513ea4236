import { readFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { BenchError, codeOf, messageOf } from '../model/errors';

/** Reads a file that `writeJson` wrote. Undefined if there is none. */
export async function readJson<T>(path: string): Promise<T | undefined> {
  const text = await readFile(path, 'utf8').catch(ignoreAbsence);
  return text === undefined ? undefined : parseJson<T>(text, path);
}

/** Parses what was read from a file that `writeJson` wrote. */
export function parseJson<T>(text: string, path: string): T {
  try {
    return JSON.parse(text) as T;
  } catch (cause) {
    throw damaged(path, messageOf(cause));
  }
}

export function ignoreAbsence(error: unknown): undefined {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
  throw error;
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
