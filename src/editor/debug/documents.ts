import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import type { Client } from '../../debug/adapter';
import { CONTAINER_SCHEME } from '../language/uris';
import type { Scores } from '../results/scores';

const COPY_SCHEME = 'benchside-test';

/** The editor names a file to a debugger by its path, and any other document by its URI. */
export function debuggedDocuments(scores: Scores): Pick<Client, 'addressOf' | 'sourceAt'> {
  return {
    addressOf(source) {
      switch (source.side) {
        case 'mirror':
          return source.hostPath;
        case 'container':
          return vscode.Uri.from({ scheme: CONTAINER_SCHEME, path: source.containerPath }).toString();
        case 'copy':
          scores.addSources(new Map([[source.path, source.text ?? '']]));
          return scores.locate({ path: source.path, line: 1 })?.uri.toString();
      }
    },

    sourceAt(address) {
      if (isAbsolute(address)) return { side: 'mirror', hostPath: address };
      const { scheme, authority, path } = vscode.Uri.parse(address);
      if (scheme === CONTAINER_SCHEME) return { side: 'container', containerPath: path };
      return scheme === COPY_SCHEME ? { side: 'copy', path: authority ? path : path.slice(1) } : undefined;
    },
  };
}
