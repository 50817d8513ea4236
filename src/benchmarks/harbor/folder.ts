import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { BenchError, codeOf } from '../../model/errors';
import type { FileEntry } from '../../model/file';
import { isInside } from '../host-path';

/** A task's files on the host. Paths are relative, with forward slashes, and never lead out of the folder. */
export class TaskFolder {
  constructor(readonly hostPath: string) {}

  malformed(
    problem: string,
    remedy = 'Correct the task, or download it again.',
    details?: readonly string[],
  ): BenchError {
    return new BenchError('malformed-task', `${problem} (in ${this.hostPath}).`, { remedy, details });
  }

  /** The real host path, or undefined where nothing exists. */
  async locate(path: string): Promise<string | undefined> {
    let real: string;
    try {
      real = await realpath(join(this.hostPath, path));
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
      throw codeOf(error) === 'ELOOP' ? this.malformed(`${path} is a link that never ends`) : error;
    }
    if (isInside(await realpath(this.hostPath), real)) return real;
    throw this.malformed(
      `${path} leads outside the task folder`,
      'Replace the link with a copy. With `hf download`, pass --local-dir, since its cache is made of links.',
    );
  }

  async has(path: string): Promise<boolean> {
    return (await this.locate(path)) !== undefined;
  }

  async require(path: string): Promise<void> {
    if (!(await this.has(path))) throw this.malformed(`${path} is missing`);
  }

  async read(path: string): Promise<Buffer | undefined> {
    const real = await this.locate(path);
    return real !== undefined && (await stat(real)).isFile() ? readFile(real) : undefined;
  }

  /** Without the byte order mark that some Windows editors add. */
  async text(path: string): Promise<string | undefined> {
    return (await this.read(path))?.toString().replace(/^\uFEFF/, '');
  }

  /** The files at or under `path`, keyed by where they go when `path` is copied to `containerPath`. */
  async copy(path: string, containerPath: string): Promise<Map<string, FileEntry>> {
    const files = new Map<string, FileEntry>();
    const visit = async (from: string, to: string, ancestors: readonly string[]): Promise<void> => {
      const real = await this.locate(from);
      if (real === undefined) return;
      if (ancestors.includes(real)) throw this.malformed(`${from} is a link that never ends`);
      const stats = await stat(real);
      if (stats.isFile()) files.set(to, entryOf(from, await readFile(real), stats.mode));
      if (!stats.isDirectory()) return;
      for (const name of await readdir(real)) {
        await visit(posix.join(from, name), posix.join(to, name), [...ancestors, real]);
      }
    };
    await visit(path, containerPath, []);
    return files;
  }
}

/** Archives and Windows checkouts cost scripts their executable bit and their line endings. */
function entryOf(path: string, content: Buffer, mode: number): FileEntry {
  const isScript = path.endsWith('.sh') || content.toString('latin1', 0, 2) === '#!';
  // A broken script among the solver's files may be the very thing to repair.
  const repairable = /^(tests|solution)\//.test(path) || process.platform === 'win32';
  if (!isScript || !repairable || /\.(patch|diff)$/.test(path)) {
    return { kind: mode & 0o100 ? 'executable' : 'file', content };
  }
  // Where the first line ends well, a later CRLF is data, as in a patch inside a here-document.
  const text = content.toString('latin1');
  const repaired = /^[^\n]*\r\n/.test(text) ? Buffer.from(text.replaceAll('\r\n', '\n'), 'latin1') : content;
  return { kind: 'executable', content: repaired };
}
