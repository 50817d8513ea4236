import type { Changes, Files } from '../model/file';
import { git } from './git';
import { inScratchRepository, LIKE_LINUX, stage } from './scratch';

/** The Git patch that turns `before` into `after`, at the paths of `after`. */
export async function diffFiles(before: Files, after: Changes): Promise<Buffer> {
  if (after.size === 0) return Buffer.alloc(0);
  return inScratchRepository(undefined, async (repository) => {
    const treeOf = async (files: Changes): Promise<string> => {
      await git(['read-tree', '--empty'], repository);
      await stage(
        [...files].flatMap(([path, file]) => (file && after.has(path) ? [[path, file] as const] : [])),
        repository,
      );
      return (await git([...LIKE_LINUX, 'write-tree'], repository)).toString().trim();
    };
    const trees = [await treeOf(before), await treeOf(after)];
    return git([...LIKE_LINUX, 'diff-tree', '-r', '--patch', '--binary', ...trees], repository);
  });
}
