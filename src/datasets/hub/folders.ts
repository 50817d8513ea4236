import { posix } from 'node:path';
import { pMapIterable } from 'p-map';
import type { Job } from '../../model/job';
import { folderEntry, readFolder } from '../folders';
import type { Entry, Source } from '../source';
import type { Tree } from './cache';
import { type Extent, FolderCopies, PARALLEL_DOWNLOADS } from './copies';
import type { HubRepository } from './repository';
import { pathProblem, type RemoteFolder, taskFoldersIn } from './task-tree';

/** The task folders of one commit. A listing fetches outlines, and `read` the files of one task. */
export function hubFolderSource(repository: HubRepository, { revision, files }: Tree): Source<string> {
  const folders = new Map(taskFoldersIn(files).map((folder) => [folder.path, folder]));
  const whereIs = ({ path }: RemoteFolder): string => path || repository.name;
  const nameOf = (folder: RemoteFolder): string => posix.basename(whereIs(folder));

  async function copyOf(folder: RemoteFolder, extent: Extent, job: Job): Promise<string> {
    const copies = new FolderCopies(repository, folder);
    const missing =
      extent === 'whole' ? [...folder.files.values()].filter((file) => !repository.cache.has(file)) : [];
    const total = missing.reduce((sum, { size }) => sum + size, 0);
    let received = 0;
    const onBytes = (count: number): void => {
      if (extent === 'whole') job.progress(`Downloading ${nameOf(folder)}`, (received += count) / total);
    };
    return (
      copies.current(extent) ??
      repository.get(job, {
        online: (client) => copies.make(extent, (file) => client.download(revision, file, onBytes)),
        cached: () => copies.latest(extent),
      })
    );
  }

  /** Once the Hub has failed, it is not asked again for each of the others, but only for the one that is wanted. */
  async function entryOf(folder: RemoteFolder, job: Job, isWanted = false): Promise<Entry<string>> {
    const [where, id] = [whereIs(folder), nameOf(folder)];
    const problem = pathProblem(folder, process.platform);
    if (problem) return { where, id, reason: problem };
    const copies = new FolderCopies(repository, folder);
    const outline =
      repository.outage && !isWanted
        ? (copies.current('outline') ?? (await copies.latest('outline')))
        : await copyOf(folder, 'outline', job);
    if (!outline) return { where, id, reason: `It has not been downloaded. ${repository.outage?.message}` };
    const entry = await folderEntry(outline, where, folder.path);
    return 'task' in entry ? entry : { ...entry, reason: entry.reason.replaceAll(outline, where) };
  }

  return {
    async *entries(job, wanted) {
      const likeliest = [...folders.values()].find((folder) => nameOf(folder) === wanted);
      if (likeliest) yield await entryOf(likeliest, job, true);
      const others = [...folders.values()].filter((folder) => folder !== likeliest);
      let done = 0;
      const options = { concurrency: PARALLEL_DOWNLOADS };
      for await (const entry of pMapIterable(others, (folder) => entryOf(folder, job), options)) {
        job.signal.throwIfAborted();
        job.progress(`Listing ${repository.name}`, ++done / others.length);
        yield entry;
      }
    },

    async read(path, job) {
      const folder = folders.get(path)!;
      return readFolder(await copyOf(folder, 'whole', job), whereIs(folder), job);
    },
  };
}
