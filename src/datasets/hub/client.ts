import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { downloadFile, fileDownloadInfo, HubApiError, listFiles } from '@huggingface/hub';
import { BenchError, messageOf } from '../../model/errors';
import type { Job } from '../../model/job';
import { digest, type HubCache } from './cache';

/** The code of a failure that a cached copy can stand in for. A refusal is not one. */
export const UNAVAILABLE = 'hub-unavailable';

/** One dataset on the Hub. */
export class HubClient {
  private readonly request;

  constructor(
    private readonly name: string,
    access: { readonly hubUrl: string; readonly accessToken: string | undefined },
    private readonly job: Job,
  ) {
    const cancellable: typeof fetch = (input, init) => fetch(input, { ...init, signal: job.signal });
    this.request = { ...access, repo: { type: 'dataset' as const, name }, fetch: cancellable };
  }

  paths(): Promise<string[]> {
    this.job.progress(`Listing ${this.name}`);
    return this.explaining(async () => {
      const paths: string[] = [];
      for await (const { type, path } of listFiles({ ...this.request, recursive: true })) {
        if (type === 'file') paths.push(path);
      }
      return paths;
    });
  }

  /** Brings the current version of a file into the cache, unless it is there, and returns its name there. */
  download(path: string, cache: HubCache): Promise<string> {
    return this.explaining(async () => {
      const downloadInfo = await fileDownloadInfo({ ...this.request, path });
      // Xet only pays off for files far larger than these, and mirrors do not all serve it.
      const remote =
        downloadInfo && (await downloadFile({ ...this.request, path, downloadInfo, xet: false }));
      if (!downloadInfo || !remote) throw new Error(`${path} is listed, but is not there.`);
      const blob = digest(path, downloadInfo.etag, remote.size);
      const cached = await stat(cache.pathOf(blob)).catch(() => undefined);
      if (cached?.size === remote.size) return blob;

      await mkdir(cache.folder, { recursive: true });
      const partial = cache.pathOf(`${randomUUID()}.partial`);
      try {
        await pipeline(this.chunksOf(remote, path), createWriteStream(partial), { signal: this.job.signal });
        await rename(partial, cache.pathOf(blob));
      } finally {
        await rm(partial, { force: true });
      }
      return blob;
    });
  }

  private async *chunksOf(remote: Blob, path: string): AsyncGenerator<Uint8Array> {
    let received = 0;
    for await (const chunk of remote.stream() as AsyncIterable<Uint8Array>) {
      received += chunk.length;
      this.job.progress(`Downloading ${path}`, Math.min(1, received / remote.size));
      yield chunk;
    }
    if (received !== remote.size)
      throw new Error(`${received} of the ${remote.size} bytes of ${path} arrived.`);
  }

  private async explaining<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.job.signal.throwIfAborted();
      // `fetch` wraps the network's system errors, so a bare one comes from the disk.
      throw error instanceof Error && 'syscall' in error ? error : this.explain(error);
    }
  }

  private explain(error: unknown): BenchError {
    const { name, request } = this;
    const reasons = [error, (error as Error | undefined)?.cause].filter(Boolean).map(messageOf);
    const failure = (code: string, message: string, remedy: string): BenchError =>
      new BenchError(code, message, { remedy, details: reasons.filter(Boolean), cause: error });
    switch (error instanceof HubApiError ? error.statusCode : undefined) {
      case 401:
        // To a stranger, the Hub answers alike for a private dataset and for none.
        return request.accessToken
          ? failure(
              'hub-denied',
              `The Hub did not accept your token for ${name}.`,
              'Make a new token with read access, and set HF_TOKEN to it.',
            )
          : failure(
              'hub-denied',
              `${name} is neither a path here nor a public dataset on the Hub.`,
              'Check the spelling. For a private or gated dataset, set HF_TOKEN.',
            );
      case 403:
        return failure(
          'hub-denied',
          `You have no access to ${name}.`,
          `Ask for access at ${request.hubUrl}/datasets/${name}, and check that your token may read gated datasets.`,
        );
      case 404:
        return failure(
          'source-not-found',
          `${name} is neither a path here nor a dataset on the Hub.`,
          'Check the spelling, and that your token may read it if it is private.',
        );
      case 429:
        return failure(
          UNAVAILABLE,
          'The Hub is limiting your requests.',
          'Try again in five minutes. With HF_TOKEN set, the limit is higher.',
        );
      default:
        return failure(
          UNAVAILABLE,
          `Could not get ${name} from ${request.hubUrl}.`,
          'Check the network and HF_ENDPOINT, then try again.',
        );
    }
  }
}
