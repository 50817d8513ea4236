import * as vscode from 'vscode';
import { gapsOf } from '../../lines/reach';
import { Disposer } from '../disposer';
import type { Shown } from './reach-view';

const PLUS =
  '<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><path d="M8 4v8M4 8h8" stroke="#888" stroke-width="1.5"/></svg>';

/** The gutter says which lines ran. In gold's files, this says which of them are gold's own. */
export class AddedMarks extends Disposer {
  private readonly added = this.own(
    vscode.window.createTextEditorDecorationType({
      gutterIconPath: vscode.Uri.parse(`data:image/svg+xml;base64,${btoa(PLUS)}`),
    }),
  );
  private readonly unreached = this.own(
    vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: new vscode.ThemeColor('testing.uncoveredBackground'),
      overviewRulerColor: new vscode.ThemeColor('testing.iconFailed'),
    }),
  );
  private shown?: Shown;

  constructor() {
    super();
    this.own(vscode.window.onDidChangeVisibleTextEditors(() => this.paint()));
  }

  show(shown: Shown | undefined): void {
    this.shown = shown?.coverage.on === 'gold' ? shown : undefined;
    this.paint();
  }

  private paint(): void {
    const { shown } = this;
    for (const editor of vscode.window.visibleTextEditors) {
      const uri = editor.document.uri.toString();
      const file = shown?.coverage.files.find(({ path }) => shown.uriOf(path).toString() === uri);
      editor.setDecorations(
        this.added,
        file?.added.map((line) => new vscode.Range(line - 1, 0, line - 1, 0)) ?? [],
      );
      const gaps = file ? gapsOf(file) : [];
      editor.setDecorations(
        this.unreached,
        gaps.map(({ start, end }) => ({
          range: new vscode.Range(start - 1, 0, end - 1, Number.MAX_SAFE_INTEGER),
          hoverMessage: 'Gold adds this, and none of the tests that ran reached it.',
        })),
      );
    }
  }
}
