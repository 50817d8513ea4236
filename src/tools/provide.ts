import { buffer } from 'node:stream/consumers';
import { fromBufferPromise } from 'yauzl';
import { BenchError } from '../model/errors';
import type { FileEntry } from '../model/file';
import type { Job } from '../model/job';
import { textFile, writeFiles } from '../sandbox/files';
import type { Sandbox } from '../sandbox/sandbox';
import { fetchWheel } from './cache';
import { TOOLS_FOLDER } from './folder';
import type { Tool } from './pins';
import type { Platform } from './platform';

export interface Destination {
  readonly sandbox: Sandbox;
  readonly platform: Platform;
}

/** Unpacks a tool in a container, unless it is there already. Returns its folder. */
export async function provideTool(
  tool: Tool,
  { sandbox, platform }: Destination,
  cacheFolder: string,
  job: Job,
): Promise<string> {
  const wheel = tool.wheelFor(platform);
  if (!wheel) throw unsupported(tool, platform);
  const folder = `${TOOLS_FOLDER}/${tool.name}-${wheel.sha256.slice(0, 12)}`;
  const marker = `${folder}/.complete`;
  const found = await sandbox.exec(['sh', '-c', '[ -e "$0" ]', marker], { cwd: '/', signal: job.signal });
  if (found.exitCode === 0) return folder;

  const files = await unzip(await fetchWheel(wheel, cacheFolder, job), folder, tool);
  job.signal.throwIfAborted();
  job.progress(`Copying ${tool.name} to the container`);
  // The marker comes last, so that an upload that was cut off is made again.
  await writeFiles(sandbox, [...files, [marker, textFile('')]]);
  return folder;
}

function unsupported({ name, pythons }: Tool, { machine, python }: Platform): BenchError {
  if (!pythons) {
    return new BenchError('tool-unsupported', `${name} has no build for this ${machine} image.`, {
      remedy: 'Use an image for x86_64 or aarch64.',
    });
  }
  const found = python ? `Python ${python.major}.${python.minor} on ${machine}` : 'no Python';
  return new BenchError('tool-unsupported', `${name} needs ${pythons}, and this task has ${found}.`, {
    remedy: 'Use a quick run, which needs no tool.',
  });
}

async function unzip(bytes: Buffer, folder: string, { unused }: Tool): Promise<Map<string, FileEntry>> {
  const zip = await fromBufferPromise(bytes);
  const files = new Map<string, FileEntry>();
  for await (const entry of zip.eachEntry()) {
    if (entry.fileName.endsWith('/') || unused?.test(entry.fileName)) continue;
    const kind = (entry.externalFileAttributes >>> 16) & 0o100 ? 'executable' : 'file';
    const content = await buffer(await zip.openReadStreamPromise(entry));
    files.set(`${folder}/${entry.fileName}`, { kind, content });
  }
  return files;
}
