import * as vscode from 'vscode';
import type { PathMap } from '../../language/path-map';

/** Read-only files of the work container. */
export const CONTAINER_SCHEME = 'benchside-container';

/** The document for a path that the container named. It is never a host file outside the mirror. */
export function editorUri(paths: PathMap, containerPath: string): vscode.Uri {
  const place = paths.place(containerPath);
  return place.side === 'mirror'
    ? vscode.Uri.file(place.hostPath)
    : vscode.Uri.from({ scheme: CONTAINER_SCHEME, path: place.containerPath });
}

/** Undefined for a document that the container does not have. */
export function containerPathOf(paths: PathMap, uri: vscode.Uri): string | undefined {
  if (uri.scheme === CONTAINER_SCHEME) return uri.path;
  return uri.scheme === 'file' ? paths.containerPath(uri.fsPath) : undefined;
}
