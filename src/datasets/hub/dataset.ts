import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';
import { type DataFile, rowSource } from '../rows';
import type { Source } from '../source';
import type { HubOptions } from './access';
import type { SavedSplit, Tree } from './cache';
import type { HubClient } from './client';
import { chooseSplit, type DataSplits, dataSplits, downloadSplit, filesOf } from './data-files';
import { hubFolderSource } from './folders';
import { HubRepository } from './repository';

export { isHubName } from './repository';

const PUBLIC = /^(README|LICEN[CS]E|\.git)/i;

/** The splits to choose from: all of them, or those in the cache when the Hub is out of reach. Task folders have none. */
export async function hubSplits(name: string, options: HubOptions, job: Job): Promise<string[]> {
  const repository = new HubRepository(name, options);
  const { cache } = repository;
  return repository.get(job, {
    async online(client) {
      const { splits } = await contentsOf(name, client, job);
      return [...(splits?.files.keys() ?? [])];
    },
    async cached() {
      const splits = (await cache.splits()).map(({ split }) => split).sort();
      return splits.length > 0 || (await cache.tree()) ? splits : undefined;
    },
  });
}

/** `split` may be left out when the dataset has one, or has task folders. */
export async function hubSource(
  name: string,
  split: string | undefined,
  options: HubOptions,
  job: Job,
): Promise<Source> {
  const repository = new HubRepository(name, options);
  const saved = await repository.get(job, {
    online: (client) => download(repository, split, client, job),
    cached: () => downloaded(repository, split),
  });
  if ('split' in saved) return rowSource(filesOf(saved, repository.cache));
  if (split !== undefined) {
    job.warn({
      code: 'split-ignored',
      message: `${name} holds task folders, not splits, so all of it is read.`,
    });
  }
  return hubFolderSource(repository, saved);
}

/** The files of a split as they were last downloaded, if they were. The Hub is not asked. */
export async function cachedFiles(name: string, split: string, options: HubOptions): Promise<DataFile[]> {
  const { cache } = new HubRepository(name, options);
  const saved = (await cache.splits()).find((candidate) => candidate.split === split);
  return saved ? filesOf(saved, cache) : [];
}

/** The files of a split, brought up to date. The cache does not stand in. */
export async function currentFiles(
  name: string,
  split: string,
  options: HubOptions,
  job: Job,
): Promise<DataFile[]> {
  const repository = new HubRepository(name, options);
  const saved = await download(repository, split, await repository.client(job), job);
  return 'split' in saved ? filesOf(saved, repository.cache) : [];
}

async function download(
  { name, cache }: HubRepository,
  wanted: string | undefined,
  client: HubClient,
  job: Job,
): Promise<SavedSplit | Tree> {
  const { tree, splits } = await contentsOf(name, client, job);
  const saved = splits && (await downloadSplit(name, splits, wanted, client, job));
  // A gated dataset shows its card to anyone too.
  await client.checkAccess(
    tree.revision,
    tree.files.filter(({ path }) => !PUBLIC.test(path)),
  );
  await (saved ? cache.saveSplit(saved) : cache.saveTree(tree));
  return saved ?? tree;
}

async function downloaded(
  { name, cache }: HubRepository,
  wanted: string | undefined,
): Promise<SavedSplit | Tree | undefined> {
  const isWanted = ({ split, siblings }: SavedSplit): boolean =>
    split === (wanted ?? chooseSplit(name, siblings, wanted));
  return (await cache.tree()) ?? (await cache.splits()).find(isWanted);
}

async function contentsOf(
  name: string,
  client: HubClient,
  job: Job,
): Promise<{ tree: Tree; splits?: DataSplits }> {
  const tree = await client.tree();
  const splits = await dataSplits(tree, client, job);
  if (splits?.files.size !== 0) return { tree, splits };
  throw new BenchError('no-tasks', `${name} has no task folders, and no Parquet, JSON Lines or JSON data.`, {
    remedy: 'If its tasks are in archives, download and unpack them, and open the folder.',
  });
}
