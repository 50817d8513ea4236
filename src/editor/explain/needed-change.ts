import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Explained } from '../../explain/explanation';
import { BenchError } from '../../model/errors';
import { Disposer } from '../disposer';
import { Documents } from '../documents';
import type { Explanations } from './explanations';

type Fixed = Explained['fixed'][number];

const SIDES = 'Attempt ↔ Resolving';

/** The attempt's files beside the version that resolves. */
export class NeededChange extends Disposer {
  private readonly documents: Documents;

  constructor(private readonly explanations: Explanations) {
    super();
    // With the workspace's own paths, since the multi-diff editor takes any other for a rename.
    const root = vscode.Uri.from({ scheme: 'benchside-needed', path: explanations.session.uriOf('').path });
    const tooltip = 'Read-only: the attempt with the needed change';
    this.documents = this.own(new Documents(root, { badge: 'RO', tooltip }));
    const texts = (): Map<string, string> =>
      new Map(explanations.last?.fixed.map(({ path, text }) => [path, text ?? '']));
    this.own(explanations.onDidChange(() => this.documents.set(texts())));
  }

  async showAll(): Promise<void> {
    const files = this.files();
    const [only, another] = files;
    if (only && !another && !only.isNew && only.text !== undefined) return this.showFile(only.path);
    const { session } = this.explanations;
    const resources = files.map((file) => [session.uriOf(file.path), ...this.sidesOf(file)]);
    await vscode.commands.executeCommand('workbench.action.focusFirstEditorGroup');
    await vscode.commands.executeCommand('vscode.changes', `Needed change (${SIDES})`, resources);
  }

  /** `line` counts from 1. */
  async showFile(path: string, line?: number): Promise<void> {
    const file = this.files().find((each) => each.path === path);
    const [own, fixed] = file ? this.sidesOf(file) : [];
    if (!own || !fixed) return this.showAll();
    const selection = line ? new vscode.Range(line - 1, 0, line - 1, 0) : undefined;
    const options = { selection, viewColumn: vscode.ViewColumn.One };
    await vscode.commands.executeCommand(
      'vscode.diff',
      own,
      fixed,
      `${posix.basename(path)} (${SIDES})`,
      options,
    );
  }

  private files(): readonly Fixed[] {
    const { last, isStale } = this.explanations;
    if (last && !isStale && last.fixed.length > 0) return last.fixed;
    throw new BenchError('not-explained', 'No needed change is known for the files as they stand.', {
      remedy: 'Run "Benchside: Explain Failure".',
    });
  }

  private sidesOf({ path, isNew, text }: Fixed): (vscode.Uri | undefined)[] {
    return [
      isNew ? undefined : this.explanations.session.uriOf(path),
      text === undefined ? undefined : this.documents.uriOf(path),
    ];
  }
}
