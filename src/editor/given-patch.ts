import { posix } from 'node:path';
import * as vscode from 'vscode';
import { coalesce } from '../attempt/coalesce';
import { PATCH_FIT_FILE, type PatchFit, readPatchFit } from '../attempt/given-patch';
import { mirrorSide } from '../attempt/mirror/mirror';
import { repairHeldPatch } from '../attempt/opening-patch';
import { type Misfit, misfitLabel } from '../model/misfit';
import { withHunksForced } from '../patch/forced';
import { Disposer } from './disposer';
import { Documents } from './documents';
import type { Session } from './session';
import { iconless } from './text';

/** The patch that the attempt was opened with, for as long as some of it is not applied. */
export class GivenPatch extends Disposer {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  private wanted = new Map<string, string>();
  private readonly documents = this.own(
    new Documents(vscode.Uri.parse('benchside-patch:/'), {
      badge: 'P',
      tooltip: 'Read-only: as the patch would have it',
    }),
  );

  /** Undefined when it applied as given, or there was none. */
  fit?: PatchFit;
  readonly onDidChange = this.changed.event;

  constructor(private readonly session: Session) {
    super();
    const { attempt, feedback } = session;
    // A reset removes the record, from any window or the command line.
    const pattern = new vscode.RelativePattern(attempt.paths.records, PATCH_FIT_FILE);
    const watcher = this.own(vscode.workspace.createFileSystemWatcher(pattern));
    const reload = (): void => void this.load().catch((error) => feedback.fail(error));
    this.own(
      watcher.onDidChange(reload),
      watcher.onDidDelete(reload),
      feedback.command('repairPatch', () => this.repair()),
      feedback.command('showMisfit', (index?: unknown) => this.showMisfit(index)),
    );
    reload();
  }

  readonly load = coalesce(async () => {
    const fit = (this.fit = await readPatchFit(this.session.attempt));
    const setContext = (key: string, value: boolean): Thenable<unknown> =>
      vscode.commands.executeCommand('setContext', `benchside.${key}`, value);
    await setContext('canRepair', fit?.state === 'held' && fit.canRepair);
    await setContext('hasMisfits', (fit?.misfits.length ?? 0) > 0);
    this.changed.fire();
  }, 50);

  private async repair(): Promise<void> {
    const { attempt, connection, feedback } = this.session;
    await this.session.save();
    await feedback.run('Applying what fits', (job) => repairHeldPatch(attempt, job), { discreet: true });
    await Promise.all([this.load(), this.session.capture(), connection.syncInBackground()]);
    if (this.fit?.misfits.length) await this.showMisfit(0);
  }

  /** What the patch wants on the left, and on the right the file, where the editor's arrows can take it. */
  private async showMisfit(index: unknown): Promise<void> {
    const misfits = this.fit?.misfits ?? [];
    const misfit = typeof index === 'number' ? misfits[index] : await pickMisfit(misfits);
    if (!misfit) return;
    const { path, line = 1 } = misfit;
    const uri = this.session.uriOf(path);
    // The path comes from the patch, and so may lead anywhere.
    const isOwn = this.session.pathOf(uri) === path;
    const file = isOwn ? (await mirrorSide(this.session.attempt).read([path])).get(path) : undefined;
    const viewColumn = vscode.ViewColumn.One;
    if (!isOwn || misfit.wanted === undefined) {
      const given = vscode.Uri.file(this.session.attempt.file('given.patch'));
      return void (await vscode.window.showTextDocument(given, { viewColumn }));
    }

    const ofFile = misfits.filter((each) => each.path === path);
    this.wanted = new Map(this.wanted).set(path, withHunksForced(file?.content.toString() ?? '', ofFile));
    this.documents.set(this.wanted);
    const left = this.documents.uriOf(path);
    if (!file) return void (await vscode.window.showTextDocument(left, { viewColumn }));
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    const title = `${posix.basename(path)} (Patch ↔ Attempt)`;
    await vscode.commands.executeCommand('vscode.diff', left, uri, title, { selection, viewColumn });
  }
}

async function pickMisfit(misfits: readonly Misfit[]): Promise<Misfit | undefined> {
  if (misfits.length <= 1) return misfits[0];
  const items = misfits.map((misfit) => ({
    misfit,
    label: iconless(misfitLabel(misfit)),
    detail: iconless(misfit.reason),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which part of the patch?' }))?.misfit;
}
