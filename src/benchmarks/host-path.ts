import { isAbsolute, relative, sep } from 'node:path';

/** Both are real paths on the host. A folder is inside itself. */
export function isInside(root: string, path: string): boolean {
  const route = relative(root, path);
  return !isAbsolute(route) && route.split(sep)[0] !== '..';
}
