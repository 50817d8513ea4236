import { BenchError, codeOf, messageOf } from '../../model/errors';
import type { Job } from '../../model/job';
import { accessOf, endpointOf, type HubOptions, isOffline } from './access';
import { HubCache } from './cache';
import { HubClient } from './client';
import { UNAVAILABLE } from './failures';

export function isHubName(source: string): boolean {
  return /^\w[\w.-]*\/\w[\w.-]*$/.test(source);
}

interface Ways<T> {
  online(client: HubClient): Promise<T>;
  /** Undefined when the cache has nothing that will do. */
  cached(): Promise<T | undefined>;
}

/** A dataset on the Hub, with the cache that stands in when the Hub is out of reach. */
export class HubRepository {
  readonly cache: HubCache;
  /** Why the cache last had to stand in. */
  outage: BenchError | undefined;

  constructor(
    readonly name: string,
    private readonly options: HubOptions,
  ) {
    if (!isHubName(name)) {
      throw new BenchError('source-not-found', `${name} is not the name of a Hub dataset.`, {
        remedy: 'Give it as owner/name.',
      });
    }
    this.cache = new HubCache(options.cacheFolder, endpointOf(options), name);
  }

  async get<T>(job: Job, ways: Ways<T>): Promise<T> {
    try {
      return await ways.online(await this.client(job));
    } catch (error) {
      const cached = codeOf(error) === UNAVAILABLE ? await ways.cached() : undefined;
      if (cached === undefined) throw error;
      const message = `${messageOf(error)} Using the copy of ${this.name} that was downloaded earlier.`;
      if (!this.outage) job.warn({ code: 'hub-cached', message });
      this.outage = error as BenchError;
      return cached;
    }
  }

  async client(job: Job): Promise<HubClient> {
    if (isOffline(this.options)) {
      throw new BenchError(UNAVAILABLE, 'HF_HUB_OFFLINE is set, so the Hub was not asked.', {
        remedy: `Unset it once, to download what you need of ${this.name}.`,
      });
    }
    return new HubClient(this.name, await accessOf(this.options), this.cache, job);
  }
}
