import { isAbsolute, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import type { Attempt } from '../attempt/attempt';
import { coalesce } from '../attempt/coalesce';
import { isHostConfiguration } from '../attempt/mirror/paths';
import type { Store } from '../attempt/store';
import { captureSubmission, type Submission } from '../attempt/submission';
import type { Task } from '../model/task';
import { Connection } from './connection';
import { Disposer } from './disposer';
import type { Feedback } from './feedback';

/** The attempt that this window has open, and its files as they stand. */
export class Session extends Disposer {
  private readonly edited = this.own(new vscode.EventEmitter<void>());
  private readonly root: vscode.Uri;
  private pushing: Promise<void> = Promise.resolve();

  readonly connection: Connection;
  /** What is on disk. Undefined until it has first been captured. */
  submission?: Submission;
  /** The submission or an unsaved document has changed. */
  readonly onDidEdit = this.edited.event;

  constructor(
    readonly store: Store,
    readonly attempt: Attempt,
    readonly task: Task,
    folder: vscode.WorkspaceFolder,
    readonly feedback: Feedback,
  ) {
    super();
    this.root = folder.uri;
    this.connection = this.own(new Connection(store, attempt, feedback));
    const watcher = this.own(
      vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '**')),
    );
    const onWrite = (uri: vscode.Uri): void => void (this.pathOf(uri) && this.noteWrite());
    const onType = (uri: vscode.Uri): void => void (this.pathOf(uri) && this.edited.fire());
    this.own(
      watcher.onDidChange(onWrite),
      watcher.onDidCreate(onWrite),
      watcher.onDidDelete(onWrite),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => onWrite(uri)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onType(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => onType(uri)),
      this.connection.onDidPull(() => this.recapture()),
    );
    this.recapture();
  }

  /** Brings `submission` up to date with the disk. */
  readonly capture = coalesce(async () => {
    this.submission = await captureSubmission(this.attempt);
    this.edited.fire();
  }, 50);

  /** The path in the repository, for a document of the mirror. */
  pathOf(uri: vscode.Uri): string | undefined {
    if (uri.scheme !== 'file') return undefined;
    const path = relative(this.root.fsPath, uri.fsPath).replaceAll(sep, '/');
    const isOutside = path === '' || path.split('/')[0] === '..' || isAbsolute(path);
    return isOutside || isHostConfiguration(path) ? undefined : path;
  }

  uriOf(path: string): vscode.Uri {
    return vscode.Uri.joinPath(this.root, path);
  }

  /** Documents of the mirror with unsaved edits, by path. */
  unsaved(): Map<string, vscode.TextDocument> {
    const dirty = vscode.workspace.textDocuments.filter(({ isDirty, isClosed }) => isDirty && !isClosed);
    return new Map(
      dirty.flatMap((document) => {
        const path = this.pathOf(document.uri);
        return path ? [[path, document] as const] : [];
      }),
    );
  }

  async save(): Promise<void> {
    await Promise.all([...this.unsaved().values()].map((document) => document.save()));
  }

  /** Gets the editor's latest text into the container, at no cost when it is there already. */
  async flush(): Promise<void> {
    if (this.unsaved().size > 0) {
      await this.save();
      this.noteWrite();
    }
    await this.pushing;
  }

  private noteWrite(): void {
    this.pushing = this.connection.syncInBackground();
    this.recapture();
  }

  private recapture(): void {
    // Whatever keeps the mirror from being read fails the next sync too, which reports it.
    this.capture().catch(() => undefined);
  }
}
