import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { ActivityEvent } from '../../attempt/activity-events';
import { decodeText } from '../../model/text';
import { editBetween } from '../../review/trace/edit-between';
import { Disposer } from '../disposer';
import type { Session } from '../session';
import { recordsActivity } from '../settings';

/** Automatic saves of one file make one step, until the typing has stopped for this long. */
const PAUSE_MS = 10_000;
/** Of one folder. A larger one is a build's output or a dependency. */
const MOST_FILES = 100;

interface Save {
  /** Undefined if the file is new, or the editor gave no notice of the save. */
  readonly before?: string;
  readonly isAutomatic?: boolean;
}

/** Saves, and the files that are made, deleted and renamed in the editor. A command's edits are its own step. */
export class EditRecorder extends Disposer {
  private readonly saving = new WeakMap<vscode.TextDocument, Save>();
  /** The files that are about to go, by what was selected: afterwards a folder cannot be listed. */
  private readonly leaving = new Map<string, string[]>();
  private held?: { readonly path: string; readonly before?: string; readonly after: string };
  private timer?: NodeJS.Timeout;

  /** `onWillEdit` lets earlier events be recorded first. */
  constructor(
    private readonly session: Session,
    private readonly record: (event: ActivityEvent) => void,
    private readonly onWillEdit: () => void,
  ) {
    super();
    const { workspace } = vscode;
    this.own(
      { dispose: () => this.flush() },
      workspace.onWillSaveTextDocument((event) => event.waitUntil(this.willSave(event))),
      workspace.onDidSaveTextDocument((document) => this.didSave(document)),
      workspace.onWillDeleteFiles((event) => event.waitUntil(this.willRemove(event.files))),
      workspace.onWillRenameFiles((event) =>
        event.waitUntil(this.willRemove(event.files.map(({ oldUri }) => oldUri))),
      ),
      workspace.onDidCreateFiles(({ files }) => this.didCreate(files)),
      workspace.onDidDeleteFiles(({ files }) => this.didRemove(files)),
      workspace.onDidRenameFiles(({ files }) => {
        this.didRemove(files.map(({ oldUri }) => oldUri));
        return this.didCreate(files.map(({ newUri }) => newUri));
      }),
    );
  }

  flush(): void {
    clearTimeout(this.timer);
    const edit = this.held && editBetween(this.held.path, this.held.before, this.held.after);
    this.held = undefined;
    if (edit) this.record({ kind: 'edit', edit });
  }

  private async willSave({ document, reason }: vscode.TextDocumentWillSaveEvent): Promise<void> {
    if (!this.pathOf(document.uri)) return;
    const before = await readFile(document.uri.fsPath).then(decodeText, () => undefined);
    this.saving.set(document, { before, isAutomatic: reason === vscode.TextDocumentSaveReason.AfterDelay });
  }

  private didSave(document: vscode.TextDocument): void {
    const path = this.pathOf(document.uri);
    const { before, isAutomatic } = this.saving.get(document) ?? {};
    this.saving.delete(document);
    if (!path) return;
    this.onWillEdit();
    if (this.held?.path !== path) this.flush();
    this.held = { path, before, ...this.held, after: document.getText() };
    clearTimeout(this.timer);
    if (isAutomatic) this.timer = setTimeout(() => this.flush(), PAUSE_MS);
    else this.flush();
  }

  private async willRemove(uris: readonly vscode.Uri[]): Promise<void> {
    for (const uri of uris) this.leaving.set(uri.toString(), await this.filesAt(uri));
  }

  private didRemove(uris: readonly vscode.Uri[]): void {
    for (const key of uris.map(String)) {
      this.recordAll(this.leaving.get(key) ?? [], 'delete');
      this.leaving.delete(key);
    }
  }

  private async didCreate(uris: readonly vscode.Uri[]): Promise<void> {
    for (const uri of uris) this.recordAll(await this.filesAt(uri), 'write');
  }

  private recordAll(paths: readonly string[], kind: 'write' | 'delete'): void {
    this.flush();
    this.onWillEdit();
    for (const path of paths) this.record({ kind: 'edit', edit: { path, kind } });
  }

  /** The path of a file, or those of a folder's files. */
  private async filesAt(uri: vscode.Uri): Promise<string[]> {
    const path = this.pathOf(uri);
    if (!path) return [];
    const entries = await readdir(uri.fsPath, { recursive: true, withFileTypes: true }).catch(
      () => undefined,
    );
    if (!entries) return [path];
    const files = entries.filter((entry) => !entry.isDirectory());
    if (files.length > MOST_FILES) return [];
    return files.flatMap(
      ({ parentPath, name }) => this.pathOf(vscode.Uri.file(join(parentPath, name))) ?? [],
    );
  }

  private pathOf(uri: vscode.Uri): string | undefined {
    return recordsActivity() ? this.session.pathOf(uri) : undefined;
  }
}
