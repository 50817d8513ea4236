import { open } from 'node:fs/promises';
import { BenchError } from '../model/errors';
import type { Entry } from './collect';
import { isRow, type Item } from './item';
import { jsonItems } from './json';
import { parquetItems } from './parquet';

const UNREADABLE: readonly (readonly [head: RegExp, what: string, remedy: string])[] = [
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer, not the data', 'Run `git lfs pull` in its repository.'],
  // eslint-disable-next-line no-control-regex -- Archives are known by their first bytes.
  [/^(\x1f\x8b|PK\x03\x04|\x28\xb5\x2f\xfd)/, 'compressed', 'Unpack it first.'],
  [
    /^\s*<(!doctype|html)/i,
    'a web page, not the data',
    'Download the raw file, or name the dataset as owner/name.',
  ],
];

/** The rows of a Parquet, JSONL or JSON file, whatever its extension. `name` is what messages call it. */
export async function* fileItems(path: string, name: string, signal?: AbortSignal): AsyncGenerator<Item> {
  const head = await headOf(path);
  const text = head.toString('latin1');
  for (const [pattern, what, remedy] of UNREADABLE) {
    if (pattern.test(text)) throw new BenchError('malformed-dataset', `${name} is ${what}.`, { remedy });
  }
  for await (const item of text.startsWith('PAR1') ? parquetItems(path, name) : jsonItems(path, name, head)) {
    signal?.throwIfAborted();
    yield item;
  }
}

export async function* fileRows(path: string, name: string): AsyncGenerator<Entry> {
  for await (const item of fileItems(path, name)) {
    const where = `${name}, ${item.place}`;
    if ('reason' in item) yield { where, reason: item.reason };
    else if (isRow(item.value)) yield { where, origin: { row: item.value } };
    else yield { where, reason: 'It is not a JSON object.' };
  }
}

async function headOf(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(64) });
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
