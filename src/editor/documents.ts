import * as vscode from 'vscode';
import { Disposer } from './disposer';

/** Read-only documents under one scheme, for text that must not be in the workspace. */
export class Documents extends Disposer implements vscode.TextDocumentContentProvider {
  private readonly changed = this.own(new vscode.EventEmitter<vscode.Uri>());
  private texts: ReadonlyMap<string, string> = new Map();

  readonly onDidChange = this.changed.event;

  /** `decoration` tells these documents' tabs from those of the workspace's files of the same name. */
  constructor(
    private readonly scheme: string,
    decoration: vscode.FileDecoration,
  ) {
    super();
    this.own(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.window.registerFileDecorationProvider({
        provideFileDecoration: (uri) => (uri.scheme === scheme ? decoration : undefined),
      }),
    );
  }

  /** Keys are paths: relative in the repository, or absolute in the container. */
  set(texts: ReadonlyMap<string, string>): void {
    this.texts = texts;
    for (const { uri } of vscode.workspace.textDocuments)
      if (uri.scheme === this.scheme) this.changed.fire(uri);
  }

  has(path: string): boolean {
    return this.texts.has(path);
  }

  uriOf(path: string): vscode.Uri {
    const isAbsolute = path.startsWith('/');
    return vscode.Uri.from({
      scheme: this.scheme,
      authority: isAbsolute ? 'container' : '',
      path: `/${path.replace(/^\/+/, '')}`,
    });
  }

  provideTextDocumentContent({ authority, path }: vscode.Uri): string {
    return this.texts.get(authority ? path : path.slice(1)) ?? '';
  }
}
