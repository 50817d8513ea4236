import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { HostSide } from '../../src/attempt/mirror/host-side';
import { tempFolder, writeTree } from './folders';

/** A mirror folder that lists all its files, with a way to edit it behind the sync's back. */
export function hostFolder(files = {}) {
  const root = join(tempFolder(), 'mirror');
  mkdirSync(root);
  writeTree(root, files);
  const list = async () =>
    (await readdir(root, { withFileTypes: true })).map(
      (entry) => entry.name + (entry.isDirectory() ? '/' : ''),
    );
  const text = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined);
  const put = (path, content) => {
    const old = text(path);
    if (content === undefined) rmSync(join(root, path), { force: true });
    else writeTree(root, { [path]: content });
    return old;
  };
  const side = Object.assign(new HostSide(root), { scan: async () => side.scanAt(await list()) });
  return { root, side, text, put };
}
