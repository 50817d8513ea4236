import { readFile } from 'node:fs/promises';
import { BenchError, codeOf, messageOf } from '../../model/errors';
import type { Job } from '../../model/job';
import type { Entry } from '../collect';
import { fileRows } from '../file';
import { endpointOf, type HubOptions, isOffline, tokenOf } from './access';
import { HubCache, type SavedSplit } from './cache';
import { HubClient, UNAVAILABLE } from './client';
import { type Splits, splitsOf } from './splits';

const CARD = 'README.md';

export function isHubName(source: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(source);
}

/** The splits to choose from: all of them, or those in the cache when the Hub is out of reach. */
export function hubSplits(name: string, options: HubOptions, job: Job): Promise<string[]> {
  return withFallback(name, options, job, {
    online: async (client, cache) => [...(await remoteSplits(name, client, cache)).keys()],
    cached: (saved) => (saved.length > 0 ? saved.map(({ split }) => split).sort() : undefined),
  });
}

/** `wanted` may be left out when the dataset has one split. */
export async function* hubRows(
  name: string,
  wanted: string | undefined,
  options: HubOptions,
  job: Job,
): AsyncGenerator<Entry> {
  const { files } = await withFallback(name, options, job, {
    online: async (client, cache) => {
      const splits = await remoteSplits(name, client, cache);
      const siblings = [...splits.keys()];
      const saved: SavedSplit = {
        version: 1,
        split: chooseSplit(name, siblings, wanted),
        siblings,
        files: [],
      };
      for (const path of splits.get(saved.split) ?? [])
        saved.files.push({ path, blob: await client.download(path, cache) });
      await cache.save(saved);
      return saved;
    },
    cached: (saved) =>
      saved.find(({ split, siblings }) => split === (wanted ?? chooseSplit(name, siblings, wanted))),
  });
  const cache = cacheOf(name, options);
  for (const { path, blob } of files) yield* fileRows(cache.pathOf(blob), path);
}

interface Ways<T> {
  online(client: HubClient, cache: HubCache): Promise<T>;
  cached(saved: readonly SavedSplit[]): T | undefined;
}

async function withFallback<T>(name: string, options: HubOptions, job: Job, ways: Ways<T>): Promise<T> {
  if (!isHubName(name)) {
    throw new BenchError('source-not-found', `${name} is not the name of a Hub dataset.`, {
      remedy: 'Give it as owner/name.',
    });
  }
  const cache = cacheOf(name, options);
  try {
    if (isOffline(options)) {
      throw new BenchError(UNAVAILABLE, 'HF_HUB_OFFLINE is set, so the Hub was not asked.', {
        remedy: `Unset it once, to download what you need of ${name}.`,
      });
    }
    const access = { hubUrl: endpointOf(options), accessToken: await tokenOf(options) };
    return await ways.online(new HubClient(name, access, job), cache);
  } catch (error) {
    const cached = codeOf(error) === UNAVAILABLE ? ways.cached(await cache.splits()) : undefined;
    if (cached === undefined) throw error;
    job.warn({
      code: 'hub-cached',
      message: `${messageOf(error)} Using the copy of ${name} that was downloaded earlier.`,
    });
    return cached;
  }
}

function cacheOf(name: string, options: HubOptions): HubCache {
  return new HubCache(options.cacheFolder, endpointOf(options), name);
}

async function remoteSplits(name: string, client: HubClient, cache: HubCache): Promise<Splits> {
  const paths = await client.paths();
  const card = paths.includes(CARD)
    ? await readFile(cache.pathOf(await client.download(CARD, cache)), 'utf8')
    : '';
  const splits = splitsOf(paths, card);
  if (splits.size > 0) return splits;
  throw new BenchError('no-tasks', `${name} has no Parquet, JSON Lines or JSON data.`, {
    remedy: 'If it holds task folders, download it and open the folder.',
  });
}

function chooseSplit(name: string, splits: readonly string[], wanted: string | undefined): string {
  const split = wanted ?? (splits.length === 1 ? splits[0] : undefined);
  if (split !== undefined && splits.includes(split)) return split;
  const remedy = `Choose one with --split: ${splits.join(', ')}.`;
  if (wanted === undefined) throw new BenchError('split-required', `${name} has several splits.`, { remedy });
  throw new BenchError('unknown-split', `${name} has no split ${wanted}.`, { remedy });
}
