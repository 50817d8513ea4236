import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { readTask } from '../benchmarks/registry';
import { messageOf } from '../model/errors';
import type { Job } from '../model/job';
import type { Task } from '../model/task';
import { byName, MARKERS, MAX_DEPTH, PASSED_OVER } from './layouts';
import { isLfsPointerFile, LFS_REMEDY, lfsPointersIn } from './lfs';
import { type Entry, entryOf, type Source, taskOf } from './source';

/** A task's own text, as opposed to pictures, data and the files of its project, which it may run without. */
const DEFINING_FOLDER = /^(environment\/|solution\/|tests\/([^/]+\/)?)$/;
const DEFINING_FILE = /(^|\/)Dockerfile$|\.(toml|ya?ml|json|md|txt|patch|diff|sh|py)$/;

/** The folder itself if it is a task, or else the task folders under it, in order of name. */
export function folderSource(root: string): Source<string> {
  const whereIs = (folder: string): string => relative(root, folder) || basename(root);
  async function* visit(
    folder: string,
    depth: number,
    visited: Set<string>,
    signal: AbortSignal,
  ): AsyncGenerator<Entry<string>> {
    signal.throwIfAborted();
    const where = whereIs(folder);
    let children: string[] = [];
    try {
      const real = await realpath(folder);
      if (visited.has(real)) return;
      visited.add(real);
      if (await isTask(folder)) yield await folderEntry(folder, where, folder);
      else if (depth < MAX_DEPTH) children = await subfolders(folder);
    } catch (error) {
      yield { where, reason: messageOf(error) };
    }
    for (const child of children) yield* visit(child, depth + 1, visited, signal);
  }
  return {
    entries: ({ signal }) => visit(root, 0, new Set(), signal),
    read: (folder, job) => readFolder(folder, whereIs(folder), job),
  };
}

export async function folderEntry<Address>(
  folder: string,
  where: string,
  address: Address,
): Promise<Entry<Address>> {
  const entry = await entryOf({ folder }, where, address);
  const pointers = await lfsPointersIn(
    folder,
    (path) => DEFINING_FOLDER.test(path) || DEFINING_FILE.test(path),
  );
  if (pointers.length === 0) return entry;
  return { where, reason: describePointers(pointers), id: 'task' in entry ? entry.task.id : entry.id };
}

export async function readFolder(folder: string, where: string, job: Job): Promise<Task> {
  const task = taskOf(await folderEntry(folder, where, folder));
  const pointers = await lfsPointersIn(folder);
  if (pointers.length > 0)
    job.warn({ code: 'lfs-pointer', message: `In ${where}, ${describePointers(pointers)}` });
  return task;
}

function describePointers([first, ...others]: readonly string[]): string {
  const more = others.length > 0 ? `, like ${others.length} more of its files` : '';
  return `${first} is a Git LFS pointer, not the data${more}. ${LFS_REMEDY}`;
}

/** A reader only throws for a task of its own that is broken. */
async function isTask(folder: string): Promise<boolean> {
  if (await readTask({ folder }).then(Boolean, () => true)) return true;
  const arePointers = await Promise.all(MARKERS.map((marker) => isLfsPointerFile(join(folder, marker))));
  return arePointers.includes(true);
}

async function subfolders(folder: string): Promise<string[]> {
  const names: string[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (PASSED_OVER.test(entry.name)) continue;
    const target = entry.isSymbolicLink() ? await stat(join(folder, entry.name)).catch(() => entry) : entry;
    if (target.isDirectory()) names.push(entry.name);
  }
  return names.sort(byName).map((name) => join(folder, name));
}
