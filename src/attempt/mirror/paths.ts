import type { FileEntry } from '../../model/file';

const FOLDS_CASE: readonly NodeJS.Platform[] = ['darwin', 'win32'];

/** HFS+ ignores these code points, and NTFS ignores trailing dots and spaces, and has short names. */
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const HOST_CONFIGURATION = /^(\.git|git~\d|\.vscode|vscode~\d)[. ]*(:.*)?$/i;
const RESERVED_ON_WINDOWS = /[<>:"|?*\\]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Git and the editor run what these folders configure, so nothing from a container may land in one. */
export function isHostConfiguration(path: string): boolean {
  return path.split(/[\\/]/).some((name) => HOST_CONFIGURATION.test(name.replace(IGNORED_BY_HFS, '')));
}

/** Why this host cannot hold a file of this name, if it cannot. */
export function nameProblem(path: string, platform: NodeJS.Platform): string | undefined {
  const names = path.split('/');
  if (names.some((name) => name === '' || name === '.' || name === '..'))
    return 'it lies outside the repository';
  if (isHostConfiguration(path)) return 'it would configure Git or the editor on this machine';
  if (/[\p{Cc}\ufffd]/u.test(path)) return 'its name is not printable UTF-8';
  if (platform === 'win32' && names.some((name) => RESERVED_ON_WINDOWS.test(name))) {
    return 'Windows does not allow its name';
  }
  return undefined;
}

/**
 * The paths that this host cannot mirror beside those `mirrored` already, with reasons. Of names that collide, the
 * first stays.
 */
export function unmirrorable(
  paths: Iterable<string>,
  platform: NodeJS.Platform,
  mirrored: Iterable<string> = [],
): Map<string, string> {
  const problems = new Map<string, string>();
  const named: string[] = [];
  for (const path of paths) {
    const problem = nameProblem(path, platform);
    if (problem) problems.set(path, problem);
    else named.push(path);
  }
  if (named.length === 0 || !FOLDS_CASE.includes(platform)) return problems;

  const spellings = new Map<string, string>();
  const rivalOf = (path: string): string | undefined => {
    const folded = path.normalize().toLowerCase();
    const spelling = spellings.get(folded);
    if (spelling === path) return undefined;
    const end = path.lastIndexOf('/');
    const rival = (end > 0 ? rivalOf(path.slice(0, end)) : undefined) ?? spelling;
    if (!rival) spellings.set(folded, path);
    return rival;
  };
  for (const path of mirrored) rivalOf(path);
  for (const path of named) {
    const rival = rivalOf(path);
    if (rival) problems.set(path, `this machine cannot tell it from ${rival}`);
  }
  return problems;
}

/** Why this file may not be in the mirror, if it is a link that may not. */
export function linkProblem(
  path: string,
  entry: FileEntry | undefined,
  platform: NodeJS.Platform,
): string | undefined {
  if (entry?.kind !== 'link') return undefined;
  if (platform === 'win32') return 'links are not mirrored on Windows';
  return isConfinedLink(path, entry.content.toString()) ? undefined : 'it links out of the repository';
}

/**
 * Whether a link at `path` stays in the mirror however other links change. It may climb only at its start,
 * where the folders are real: after any other name, `..` could be climbing out of another link.
 */
export function isConfinedLink(path: string, target: string): boolean {
  if (target.startsWith('/') || /[\\:]/.test(target) || isHostConfiguration(target)) return false;
  const names = target.split('/').filter((name) => name !== '' && name !== '.');
  const climbs = names.lastIndexOf('..') + 1;
  return names.slice(0, climbs).every((name) => name === '..') && climbs < path.split('/').length;
}
