import { posix } from 'node:path';

/** Stands for a part of a word whose value the log does not tell, such as `$(ls)`. */
export const UNKNOWN = '\uFFFF';

/** Where a solver works. Both are as logged, and empty where the log does not tell. */
export interface Place {
  readonly root: string;
  readonly cwd: string;
}

export function moveTo(place: Place, folder: string): Place {
  return { ...place, cwd: resolve(place.cwd, folder) };
}

/** Relative to the root if it lies under it, and otherwise absolute. */
export function locate({ root, cwd }: Place, name: string): string {
  const path = resolve(cwd, name);
  const top = resolve('', root);
  if (path === top) return '.';
  return path.startsWith(`${top}/`) ? path.slice(top.length + 1) : path;
}

/** False for a glob, and for a name with an unknown part. */
export function isDefinite(path: string): boolean {
  return !/[*?\n]/.test(path) && !path.includes(UNKNOWN);
}

export function isOutside(path: string): boolean {
  return /^(\/|~|\.\.(\/|$)|[A-Za-z]:\/)/.test(path);
}

function resolve(folder: string, name: string): string {
  const isWindows = [folder, name].some((each) => /^[A-Za-z]:[\\/]/.test(each));
  const [base = '', path = ''] = [folder, name].map((each) =>
    isWindows ? each.replaceAll('\\', '/') : each,
  );
  // `..` would cancel an unknown folder.
  if (path.includes(UNKNOWN)) return path;
  if (/^(\/|~|[A-Za-z]:\/)/.test(path)) return trimmed(posix.normalize(path));
  return base.includes(UNKNOWN) ? `${base}/${path}` : trimmed(posix.join(base, path));
}

function trimmed(path: string): string {
  return path.replace(/(?<=.)\/$/, '');
}
