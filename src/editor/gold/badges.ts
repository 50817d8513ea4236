import * as vscode from 'vscode';
import type { MarkedFile } from '../../review/review';
import { isMiss } from '../../review/wording';
import { stepTitle } from '../activity/step-link';
import { Disposer } from '../disposer';
import type { Coverage } from './coverage';

/** Marks gold's files in the Explorer and on tabs. */
export class Badges extends Disposer implements vscode.FileDecorationProvider {
  private readonly changed = this.own(new vscode.EventEmitter<vscode.Uri[]>());
  private decorated: vscode.Uri[] = [];

  readonly onDidChangeFileDecorations = this.changed.event;

  constructor(private readonly coverage: Coverage) {
    super();
    this.own(
      vscode.window.registerFileDecorationProvider(this),
      coverage.onDidChange(() => {
        const before = this.decorated;
        // Naming the files, not "all", is what lets a closed folder show the miss inside it.
        this.decorated = coverage.files.map((file) => coverage.uriOf(file));
        this.changed.fire([...before, ...this.decorated]);
        const linked = coverage.files.filter(({ step }) => step).map((file) => coverage.uriOf(file).fsPath);
        void vscode.commands.executeCommand('setContext', 'benchside.filesWithSteps', linked);
      }),
    );
  }

  provideFileDecoration(uri: vscode.Uri): vscode.FileDecoration | undefined {
    const file = this.coverage.fileAt(uri);
    if (!file) return undefined;
    const { badge, tooltip } = this.describe(file);
    const color = new vscode.ThemeColor(this.coverage.colour(file.status));
    return {
      badge,
      tooltip: file.step ? `${tooltip} · ${stepTitle(file)}` : tooltip,
      color,
      propagate: isMiss(file.status),
    };
  }

  private describe({ status, hunks }: MarkedFile): { badge: string; tooltip: string } {
    const { badge } = this.coverage.symbol(status);
    if (status === 'extra') return { badge, tooltip: 'Extra: gold leaves this file alone' };
    if (isMiss(status)) return { badge, tooltip: `Gold changes this file: ${this.coverage.label(status)}` };
    const left = hunks.filter((hunk) => isMiss(hunk.status)).length;
    return left === 0
      ? { badge, tooltip: 'Gold changes this file: modified' }
      : { badge: '◐', tooltip: `Gold changes this file: modified, but for ${left} of its hunks` };
  }
}
