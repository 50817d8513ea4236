import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { readTask } from '../benchmarks/registry';
import { messageOf } from '../model/errors';
import type { Entry } from './collect';

/** Enough for `dataset/owner__repo/task` with a folder or two above it, without crawling a home folder. */
const MAX_DEPTH = 4;

/** The folder itself if it is a task, or else the task folders under it, in order of name. */
export async function* taskFolders(root: string, signal: AbortSignal): AsyncGenerator<Entry> {
  const visited = new Set<string>();
  async function* visit(folder: string, depth: number): AsyncGenerator<Entry> {
    signal.throwIfAborted();
    const where = relative(root, folder) || basename(root);
    let children: string[] = [];
    try {
      const real = await realpath(folder);
      if (visited.has(real)) return;
      visited.add(real);
      if (await isTask(folder)) {
        yield { where, origin: { folder } };
        return;
      }
      if (depth < MAX_DEPTH) children = await subfolders(folder);
    } catch (error) {
      yield { where, reason: messageOf(error) };
    }
    for (const child of children) yield* visit(child, depth + 1);
  }
  yield* visit(root, 0);
}

/** A reader only throws for a task of its own that is broken. */
function isTask(folder: string): Promise<boolean> {
  return readTask({ folder }).then(Boolean, () => true);
}

async function subfolders(folder: string): Promise<string[]> {
  const names: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (/^(\.|node_modules$|__MACOSX$)/.test(entry.name)) continue;
    const target = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => entry) : entry;
    if (target.isDirectory()) names.push(entry.name);
  }
  return names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(folder, name));
}
