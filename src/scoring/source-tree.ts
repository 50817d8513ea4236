import { posix } from 'node:path';
import type { SourceTree } from '../reports/diagnose';
import { readFiles } from '../sandbox/files';
import { ROOT_USER, type Sandbox } from '../sandbox/sandbox';
import { runScript } from '../sandbox/script';
import findFiles from './find-files.sh';

/** The files of a container in which tests have run. */
export function sourceTree(sandbox: Sandbox, root: string, signal: AbortSignal): SourceTree {
  return {
    root,

    async find(fileNames) {
      if (fileNames.length === 0) return [];
      const args = fileNames.map((name) => name.replace(/[\\*?[]/g, '\\$&'));
      const script = { purpose: 'find the test files', text: findFiles, args };
      const found = await runScript(sandbox, script, { user: ROOT_USER, cwd: root, signal });
      return found
        .toString()
        .split('\0')
        .filter(Boolean)
        .map((path) => posix.normalize(path));
    },

    async read(paths) {
      const absolute = (path: string): string => posix.resolve(root, path);
      const files = await readFiles(sandbox, paths.map(absolute), signal);
      return new Map(
        paths.flatMap((path) => {
          const file = files.get(absolute(path));
          return file && file.kind !== 'link' ? [[path, file.content.toString()] as const] : [];
        }),
      );
    },
  };
}
