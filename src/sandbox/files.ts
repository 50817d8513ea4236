import { posix } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { extract, pack } from 'tar-stream';
import type { FileEntry } from '../model/file';
import { ROOT_USER, type Sandbox } from './sandbox';

/** Up to here the container's own `tar` is quicker than the engine, which starts a process for each upload. */
const SMALL_BYTES = 1_000_000;

const UNPACK = ['/bin/sh', '-c', 'unset TAR_OPTIONS; umask 022; exec tar -xpf -'];

export function textFile(text: string | Buffer, kind: FileEntry['kind'] = 'file'): FileEntry {
  return { kind, content: Buffer.from(text) };
}

/** Writes files by absolute path, owned by root and readable by all. Missing folders are made. */
export async function writeFiles(
  sandbox: Sandbox,
  files: Iterable<readonly [string, FileEntry]>,
): Promise<void> {
  const archive = pack();
  for (const [path, { kind, content }] of files) {
    const name = posix.relative('/', path);
    if (kind === 'link') archive.entry({ name, type: 'symlink', linkname: content.toString() });
    else archive.entry({ name, mode: kind === 'executable' ? 0o755 : 0o644 }, content);
  }
  archive.finalize();
  const stdin = await buffer(archive);
  if (stdin.length <= SMALL_BYTES) {
    // It refuses some things that the engine does, such as putting a file in the place of a folder.
    const { exitCode } = await sandbox.exec(UNPACK, { stdin, user: ROOT_USER, cwd: '/' });
    if (exitCode === 0) return;
  }
  await sandbox.upload('/', Readable.from([stdin]));
}

/** Reads the files at or under these absolute paths, keyed by absolute path. The keys are untrusted. */
export async function readFiles(
  sandbox: Sandbox,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, FileEntry>> {
  const files = new Map<string, FileEntry>();
  if (paths.length === 0) return files;
  const archive = await sandbox.download(paths, signal);
  const entries = extract();
  archive.on('error', (error) => entries.destroy(error));
  archive.pipe(entries as unknown as NodeJS.WritableStream);
  for await (const entry of entries) {
    const { name, type, mode = 0, linkname } = entry.header;
    // `buffer` goes by way of a Blob, which over 50,000 files costs two seconds.
    const chunks: Buffer[] = [];
    for await (const chunk of entry) chunks.push(chunk as Buffer);
    const content = Buffer.concat(chunks);
    const path = posix.resolve('/', name);
    const original = type === 'link' ? files.get(posix.resolve('/', linkname ?? '')) : undefined;
    if (original) files.set(path, original);
    else if (type === 'symlink') files.set(path, textFile(linkname ?? '', 'link'));
    else if (type === 'file') files.set(path, { kind: mode & 0o100 ? 'executable' : 'file', content });
  }
  return files;
}
