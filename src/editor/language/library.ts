import * as vscode from 'vscode';
import { Library } from '../../language/library';
import { explain } from '../../model/errors';
import type { Connection } from '../connection';
import { unlinked } from '../text';
import { CONTAINER_SCHEME } from './uris';

const { File, Directory } = vscode.FileType;

/** Lets the editor open files that only the work container has. A file system gets breadcrumbs; a document does not. */
export function registerLibrary(connection: Connection): vscode.Disposable {
  const inLibrary = async <T>(read: (library: Library) => Promise<T>): Promise<T> => {
    try {
      return await read(new Library((await connection.connect()).work.sandbox));
    } catch (error) {
      throw vscode.FileSystemError.Unavailable(unlinked(explain(error).message));
    }
  };
  const refuse = (uri: vscode.Uri): never => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };
  const nothing = (): vscode.Disposable => vscode.Disposable.from();
  const provider: vscode.FileSystemProvider = {
    async stat({ path }) {
      const { isFolder, size, modifiedMs } = await inLibrary((library) => library.stat(path));
      return { type: isFolder ? Directory : File, size, ctime: modifiedMs, mtime: modifiedMs };
    },
    async readDirectory({ path }) {
      const names = await inLibrary((library) => library.list(path));
      return names.map((name) => (name.endsWith('/') ? [name.slice(0, -1), Directory] : [name, File]));
    },
    readFile: ({ path }) => inLibrary((library) => library.read(path)),
    onDidChangeFile: nothing,
    watch: nothing,
    writeFile: refuse,
    createDirectory: refuse,
    delete: refuse,
    rename: refuse,
  };
  return vscode.workspace.registerFileSystemProvider(CONTAINER_SCHEME, provider, {
    isCaseSensitive: true,
    isReadonly: true,
  });
}
