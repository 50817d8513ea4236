import { readFile } from 'node:fs/promises';
import { BenchError } from '../../model/errors';
import { type Job, quietJob } from '../../model/job';
import { type DataFile, rowSource } from '../rows';
import { blobOf, type HubCache, type RemoteFile, type SavedSplit, type Tree } from './cache';
import type { HubClient } from './client';
import { splitsOf } from './splits';
import { type RemoteFolder, taskFoldersIn } from './task-tree';

const CARD = 'README.md';
const TABLE = /^[^/]+\.(parquet|jsonl|ndjson)(\.gz)?$/i;
const PROBED_FILES = 8;
const PROBED_ROWS = 100;

/** The data files of one commit. */
export interface DataSplits {
  readonly revision: string;
  readonly files: ReadonlyMap<string, readonly RemoteFile[]>;
}

/** Undefined for a repository of task folders. Beside those, data files count only if they hold tasks too. */
export async function dataSplits(tree: Tree, client: HubClient, job: Job): Promise<DataSplits | undefined> {
  const { revision } = tree;
  const folders = taskFoldersIn(tree.files);
  const inFolders = new Set(folders.flatMap(ownFiles));
  const byPath = new Map(tree.files.filter((file) => !inFolders.has(file)).map((file) => [file.path, file]));
  const card = byPath.get(CARD);
  const splits = splitsOf(
    [...byPath.keys()],
    card ? await readFile(await client.download(revision, card), 'utf8') : '',
  );
  const files = new Map([...splits].map(([split, paths]) => [split, paths.map((path) => byPath.get(path)!)]));
  if (folders.length === 0) return { revision, files };

  const depthOf = ({ path }: RemoteFile): number => path.split('/').length;
  const likeliest = [...new Set([...files.values()].flat())].sort((a, b) => depthOf(a) - depthOf(b));
  for (const file of likeliest.slice(0, PROBED_FILES)) {
    const path = await download(revision, file, client, job);
    if (await holdsTasks({ path, name: file.path }, job)) return { revision, files };
  }
  return undefined;
}

/** `wanted` may be left out when the dataset has one split. */
export async function downloadSplit(
  name: string,
  { revision, files }: DataSplits,
  wanted: string | undefined,
  client: HubClient,
  job: Job,
): Promise<SavedSplit> {
  const siblings = [...files.keys()];
  const saved: SavedSplit = { version: 1, split: chooseSplit(name, siblings, wanted), siblings, files: [] };
  for (const file of files.get(saved.split) ?? []) {
    await download(revision, file, client, job);
    saved.files.push({ path: file.path, blob: blobOf(file) });
  }
  return saved;
}

export function chooseSplit(name: string, splits: readonly string[], wanted: string | undefined): string {
  const split = wanted ?? (splits.length === 1 ? splits[0] : undefined);
  if (split !== undefined && splits.includes(split)) return split;
  const remedy = `Choose one with --split: ${splits.join(', ')}.`;
  if (wanted === undefined) throw new BenchError('split-required', `${name} has several splits.`, { remedy });
  throw new BenchError('unknown-split', `${name} has no split ${wanted}.`, { remedy });
}

export function filesOf({ files }: SavedSplit, cache: HubCache): DataFile[] {
  return files.map(({ path, blob }) => ({ path: cache.pathOf(blob), name: path }));
}

/** Not what may be a dataset all the same: a table beside a stray marker, or anything when the marker is at the root. */
function ownFiles({ path, files }: RemoteFolder): RemoteFile[] {
  return path === '' ? [] : [...files].flatMap(([name, file]) => (TABLE.test(name) ? [] : file));
}

function download(revision: string, file: RemoteFile, client: HubClient, job: Job): Promise<string> {
  let received = 0;
  return client.download(revision, file, (count) =>
    job.progress(`Downloading ${file.path}`, (received += count) / file.size),
  );
}

async function holdsTasks(file: DataFile, { signal }: Job): Promise<boolean> {
  let rows = 0;
  try {
    for await (const entry of rowSource([file]).entries(quietJob({ signal }))) {
      if ('task' in entry) return true;
      if (++rows === PROBED_ROWS) break;
    }
  } catch (error) {
    if (!(error instanceof BenchError)) throw error;
  }
  return false;
}
