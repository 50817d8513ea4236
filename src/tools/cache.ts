import { subtle } from 'node:crypto';
import { mkdir, mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { BenchError } from '../model/errors';
import type { Job } from '../model/job';
import type { Wheel } from './pins';
import { pipDownload } from './pip';

/** A wheel's bytes, from the store's cache or else through pip. They are checked every time. */
export async function fetchWheel(wheel: Wheel, cacheFolder: string, job: Job): Promise<Buffer> {
  const folder = join(cacheFolder, 'tools');
  const cached = await readVerified(wheel, folder);
  if (cached) return cached;

  job.progress(`Downloading ${wheel.file.split('-', 2).join(' ')}`);
  await mkdir(folder, { recursive: true });
  const byHand = `or put ${wheel.file} in ${folder}.`;
  const scratch = await mkdtemp(join(folder, 'download-'));
  try {
    const result = await pipDownload(wheel.file, scratch, job.signal);
    if (!result) {
      throw new BenchError('no-pip', 'This machine has no pip to download with.', {
        remedy: `Install Python 3 with pip, ${byHand}`,
      });
    }
    if (!result.succeeded) {
      throw new BenchError('tool-unavailable', 'pip could not download it.', {
        details: result.stderr.split(/\r?\n/).filter(Boolean).slice(-10),
        remedy: `Check this machine's network and pip's index settings, ${byHand}`,
      });
    }
    const downloaded = await readVerified(wheel, scratch);
    if (!downloaded) {
      throw new BenchError('tool-mismatch', 'What pip downloaded does not have the pinned checksum.', {
        details: [`Expected SHA-256 ${wheel.sha256}`],
        remedy: `Check which index pip is set to use, ${byHand}`,
      });
    }
    await rename(join(scratch, wheel.file), join(folder, wheel.file));
    return downloaded;
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function readVerified({ file, sha256 }: Wheel, folder: string): Promise<Buffer | undefined> {
  const bytes = await readFile(join(folder, file)).catch(() => undefined);
  const digest = bytes && Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex');
  return digest === sha256 ? bytes : undefined;
}
