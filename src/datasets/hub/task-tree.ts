// The task folders in a listing of a repository. Its paths are untrusted.
import { posix } from 'node:path';
import { byName, MARKERS, MAX_DEPTH, PASSED_OVER } from '../layouts';
import type { RemoteFile } from './cache';

const RESERVED_ON_WINDOWS = /[<>:"|?*]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const FOLDS_CASE: readonly NodeJS.Platform[] = ['darwin', 'win32'];

export interface RemoteFolder {
  /** Empty when the repository is itself the task. */
  readonly path: string;
  /** By their path in the folder. */
  readonly files: ReadonlyMap<string, RemoteFile>;
}

/** As on disk: in order of name, and without looking inside a task for more. */
export function taskFoldersIn(files: readonly RemoteFile[]): RemoteFolder[] {
  const marked = new Map<string, RemoteFolder & { files: Map<string, RemoteFile> }>();
  for (const { path: markerPath } of files) {
    const parents = markerPath.split('/');
    const isMarker = MARKERS.includes(parents.pop() ?? '');
    if (!isMarker || parents.length > MAX_DEPTH || parents.some((name) => !name || PASSED_OVER.test(name)))
      continue;
    const path = parents.join('/');
    marked.set(path, { path, files: new Map() });
  }
  for (const file of files) {
    const names = file.path.split('/');
    const depth = names.findIndex((_, index) => marked.has(names.slice(0, index).join('/')));
    if (depth >= 0)
      marked.get(names.slice(0, depth).join('/'))?.files.set(names.slice(depth).join('/'), file);
  }
  return [...marked.values()].filter(({ files }) => files.size > 0).sort((a, b) => byName(a.path, b.path));
}

/** Why the folder cannot be written on this host as it is listed, if it cannot. */
export function pathProblem({ path, files }: RemoteFolder, platform: NodeJS.Platform): string | undefined {
  const fold = (name: string): string =>
    FOLDS_CASE.includes(platform) ? name.normalize().toLowerCase() : name;
  const taken = new Set<string>();
  for (const inFolder of files.keys()) {
    const names = [...(path ? [posix.basename(path)] : []), ...inFolder.split('/')];
    const quoted = JSON.stringify(inFolder);
    if (names.some((name) => /^(\.{0,2}|\.git)$|[\\\p{Cc}]/iu.test(name)))
      return `The path ${quoted} is not safe to write.`;
    if (platform === 'win32' && names.some((name) => RESERVED_ON_WINDOWS.test(name)))
      return `Windows does not allow the path ${quoted}.`;
    if (taken.has(fold(inFolder))) return `This machine cannot tell ${quoted} from another of its files.`;
    taken.add(fold(inFolder));
    const parts = inFolder.split('/');
    if (parts.some((_, index) => files.has(parts.slice(0, index).join('/'))))
      return `The path ${quoted} leads through a file.`;
  }
  return undefined;
}
