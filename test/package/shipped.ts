import { readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { CHECKOUT } from '../rig/tools';

/** The files of dist/ and media/ under `root`, which both kinds of package must carry whole. */
export function shippedFiles(root = CHECKOUT): string[] {
  return ['dist', 'media']
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true }).map((path) => join(folder, path)),
    )
    .filter((path) => statSync(join(root, path)).isFile() && !path.includes('__pycache__'))
    .map((path) => path.replaceAll(sep, '/'))
    .sort();
}
