import * as vscode from 'vscode';
import { readLibraryFile } from '../../language/library';
import type { Connection } from '../connection';
import { CONTAINER_SCHEME } from './uris';

const DECORATION = { badge: 'RO', tooltip: 'Read-only: in the work container' };

/** Lets the editor open files that only the work container has. */
export function registerLibrary(connection: Connection): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(CONTAINER_SCHEME, {
      provideTextDocumentContent: async ({ path }) =>
        readLibraryFile((await connection.connect()).work.sandbox, path),
    }),
    vscode.window.registerFileDecorationProvider({
      provideFileDecoration: ({ scheme }) => (scheme === CONTAINER_SCHEME ? DECORATION : undefined),
    }),
  );
}
