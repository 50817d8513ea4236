import type { FileEntry } from '../model/file';
import { git, type GitOptions } from './git';

export const GIT_MODES = { file: '100644', executable: '100755', link: '120000' } as const;

/** Undefined for what is no file, such as a submodule. */
export function kindOfMode(mode: string): FileEntry['kind'] | undefined {
  return (['file', 'executable', 'link'] as const).find((kind) => GIT_MODES[kind] === mode);
}

/** Reads files from a repository by mode and blob id. `cwd` is the repository. */
export async function readBlobs(
  entries: readonly { path: string; mode: string; blob: string }[],
  repository: GitOptions,
): Promise<Map<string, FileEntry>> {
  const wanted = entries.flatMap(({ path, mode, blob }) => {
    const kind = kindOfMode(mode);
    return kind ? [{ path, kind, blob }] : [];
  });
  const files = new Map<string, FileEntry>();
  if (wanted.length === 0) return files;
  const stdin = wanted.map(({ blob }) => `${blob}\n`).join('');
  const output = await git(['cat-file', '--batch=%(objectsize)'], { ...repository, stdin });
  let offset = 0;
  for (const { path, kind } of wanted) {
    const start = output.indexOf('\n', offset) + 1;
    const end = start + Number(output.toString('ascii', offset, start));
    files.set(path, { kind, content: output.subarray(start, end) });
    offset = end + 1;
  }
  return files;
}
