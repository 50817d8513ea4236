import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { datasetInfo, fileDownloadInfo, HubApiError, listFiles } from '@huggingface/hub';
import type { Job } from '../../model/job';
import type { HubAccess } from './access';
import { blobOf, type HubCache, type RemoteFile, type Tree } from './cache';
import { explainFailure } from './failures';
import { impatientFetch } from './fetch';

const BRANCH = 'main';

/** One dataset on the Hub. */
export class HubClient {
  private readonly request;

  constructor(
    private readonly name: string,
    private readonly access: HubAccess,
    private readonly cache: HubCache,
    private readonly job: Job,
  ) {
    const { hubUrl, accessToken } = access;
    this.request = {
      hubUrl,
      accessToken,
      repo: { type: 'dataset' as const, name },
      fetch: impatientFetch(access.patienceMs, job.signal),
    };
  }

  /** The files of the latest commit. */
  tree(): Promise<Tree> {
    this.job.progress(`Listing ${this.name}`);
    return this.explaining(async () => {
      const revision = await this.revision();
      const files: RemoteFile[] = [];
      for await (const entry of listFiles({ ...this.request, revision, recursive: true })) {
        // Git's hash names the content of a file, or that of its LFS pointer, which does as well.
        const { type, path, oid = randomUUID(), size, lfs } = entry;
        if (type === 'file') files.push({ path, oid, size: lfs?.size ?? size });
      }
      return { revision, files };
    });
  }

  /** Anyone may list a gated dataset, so only asking for a file shows whether a cached copy may be used. */
  async checkAccess(revision: string, files: readonly RemoteFile[]): Promise<void> {
    const path = files.find(({ size }) => size > 0)?.path;
    if (path) await this.explaining(() => fileDownloadInfo({ ...this.request, revision, path }));
  }

  /** Brings a file into the cache, unless it is there, and returns its path there. */
  download(revision: string, file: RemoteFile, onBytes?: (count: number) => void): Promise<string> {
    return this.explaining(async () => {
      const path = this.cache.pathOf(blobOf(file));
      if ((await stat(path).catch(() => undefined))?.size === file.size) return path;

      await mkdir(this.cache.folder, { recursive: true });
      const partial = this.cache.pathOf(`${randomUUID()}.partial`);
      try {
        const chunks = this.chunksOf(revision, file, onBytes);
        await pipeline(chunks, createWriteStream(partial), { signal: this.job.signal });
        await rename(partial, path);
      } finally {
        await rm(partial, { force: true });
      }
      return path;
    });
  }

  /** A mirror may not say what the branch points at. A refusal comes again with the listing. */
  private async revision(): Promise<string> {
    const query = { ...this.request, name: this.name, revision: BRANCH };
    const info = await datasetInfo({ ...query, additionalFields: ['sha'] }).catch((error: unknown) => {
      if (!(error instanceof HubApiError) || error.statusCode === 429) throw error;
    });
    return info?.sha ?? BRANCH;
  }

  /** The library's own download takes two requests, and its first asks for a byte that an empty file lacks. */
  private async *chunksOf(
    revision: string,
    { path, size }: RemoteFile,
    onBytes?: (count: number) => void,
  ): AsyncGenerator<Uint8Array> {
    if (size === 0) return;
    const { hubUrl, accessToken } = this.access;
    const route = [revision, ...path.split('/')].map(encodeURIComponent).join('/');
    const url = `${hubUrl}/datasets/${this.name}/resolve/${route}`;
    const response = await this.request.fetch(url, {
      headers: accessToken ? { Authorization: `Bearer ${accessToken}` } : {},
    });
    if (!response.ok) {
      await response.body?.cancel();
      if (response.headers.get('X-Error-Code') === 'EntryNotFound')
        throw new Error(`${path} is listed, but is not there.`);
      throw new HubApiError(
        url,
        response.status,
        undefined,
        `The answer for ${path} was ${response.status}.`,
      );
    }
    let received = 0;
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      received += chunk.length;
      if (received > size) break;
      onBytes?.(chunk.length);
      yield chunk;
    }
    if (received !== size) throw new Error(`${received} bytes of ${path} arrived, in place of ${size}.`);
  }

  private async explaining<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.job.signal.throwIfAborted();
      // `fetch` wraps the network's system errors, so a bare one comes from the disk.
      throw error instanceof Error && 'syscall' in error
        ? error
        : explainFailure(error, this.name, this.access);
    }
  }
}
