import { posix } from 'node:path';
import * as vscode from 'vscode';
import { Disposer } from './disposer';

/** Read-only documents under one root, for text that must not be in the workspace. */
export class Documents extends Disposer implements vscode.TextDocumentContentProvider {
  private readonly changed = this.own(new vscode.EventEmitter<vscode.Uri>());
  private texts: ReadonlyMap<string, string> = new Map();

  readonly onDidChange = this.changed.event;

  /** `decoration` tells these documents' tabs from those of the workspace's files of the same name. */
  constructor(
    private readonly root: vscode.Uri,
    decoration: vscode.FileDecoration,
  ) {
    super();
    const { scheme } = root;
    this.own(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.window.registerFileDecorationProvider({
        provideFileDecoration: (uri) => (uri.scheme === scheme ? decoration : undefined),
      }),
    );
  }

  /** Keys are paths: relative in the repository, or absolute in the container. */
  set(texts: ReadonlyMap<string, string>): void {
    const open = vscode.workspace.textDocuments
      .map(({ uri }) => uri)
      .filter(({ scheme }) => scheme === this.root.scheme);
    const before = open.map((uri) => this.provideTextDocumentContent(uri));
    this.texts = texts;
    open.forEach(
      (uri, index) => this.provideTextDocumentContent(uri) !== before[index] && this.changed.fire(uri),
    );
  }

  has(path: string): boolean {
    return this.texts.has(path);
  }

  uriOf(path: string): vscode.Uri {
    const { scheme } = this.root;
    return path.startsWith('/')
      ? vscode.Uri.from({ scheme, authority: 'container', path: posix.normalize(path) })
      : vscode.Uri.joinPath(this.root, path);
  }

  provideTextDocumentContent({ authority, path }: vscode.Uri): string {
    return this.texts.get(authority ? path : posix.relative(this.root.path, path)) ?? '';
  }
}
