import { isAbsolute, relative, sep } from 'node:path';
import * as vscode from 'vscode';
import type { Attempt } from '../attempt/attempt';
import { coalesce } from '../attempt/coalesce';
import { readManifest } from '../attempt/mirror/manifest';
import { isHostConfiguration } from '../attempt/mirror/paths';
import type { Store } from '../attempt/store';
import { captureSubmission, type Submission } from '../attempt/submission';
import { BenchError } from '../model/errors';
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
    const onWrite = (uri: vscode.Uri): void => {
      const path = this.pathOf(uri);
      if (path) this.noteWrite(path);
    };
    const onType = (uri: vscode.Uri): void => void (this.pathOf(uri) && this.edited.fire());
    this.own(
      watcher.onDidChange(onWrite),
      watcher.onDidCreate(onWrite),
      watcher.onDidDelete(onWrite),
      vscode.workspace.onDidSaveTextDocument(({ uri }) =>
        this.noteSave(uri).catch((error) => feedback.fail(error)),
      ),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onType(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => onType(uri)),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.connection.noteActivity()),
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
    const unsaved = [...this.unsaved()];
    const saved = await Promise.all(unsaved.map(([, document]) => document.save()));
    const failed = unsaved
      .filter(([, document], index) => !saved[index] && document.isDirty)
      .map(([path]) => path);
    if (failed.length === 0) return;
    throw new BenchError('unsaved', `${failed.join(', ')} could not be saved.`, {
      remedy: 'If the container has changed it too, save it yourself and choose which version to keep.',
    });
  }

  /** Gets the editor's latest text into the container, at no cost when it is there already. */
  async flush(): Promise<void> {
    const paths = [...this.unsaved().keys()];
    await this.save();
    for (const path of paths) this.noteWrite(path);
    await this.pushing;
  }

  private async noteSave(uri: vscode.Uri): Promise<void> {
    const path = this.pathOf(uri);
    if (!path) return;
    this.noteWrite(path);
    await this.pushing;
    const manifest = await readManifest(this.attempt);
    if (this.connection.problem || !manifest || manifest.agreements.has(path)) return;
    const reason = manifest.skipped?.get(path)?.reason ?? 'Git ignores it';
    this.feedback.warn({
      code: 'not-mirrored',
      message: `${path} is not copied to the container: ${reason}.`,
    });
  }

  private noteWrite(path: string): void {
    this.pushing = this.connection.push(path);
    this.recapture();
  }

  private recapture(): void {
    // Whatever keeps the mirror from being read fails the next sync too, which reports it.
    this.capture().catch(() => undefined);
  }
}
