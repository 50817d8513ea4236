import * as vscode from 'vscode';
import { gapsOf } from '../../lines/reach';
import { Disposer } from '../disposer';
import type { Shown } from './reach-view';

/** The gutter says which lines ran. In gold's files, this says which of them are gold's own. */
export class AddedMarks extends Disposer {
  private readonly added = this.own(
    vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: new vscode.ThemeColor('editor.rangeHighlightBackground'),
      borderColor: new vscode.ThemeColor('editorGutter.modifiedBackground'),
      borderStyle: 'solid',
      borderWidth: '0 0 0 2px',
    }),
  );
  private readonly unreached = this.own(
    vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      overviewRulerColor: new vscode.ThemeColor('testing.iconFailed'),
      after: {
        contentText: 'added by gold, not reached',
        color: new vscode.ThemeColor('testing.iconFailed'),
        fontStyle: 'italic',
        margin: '0 0 0 3ch',
      },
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
    const lines = (first: number, last = first): vscode.Range => new vscode.Range(first - 1, 0, last - 1, 0);
    for (const editor of vscode.window.visibleTextEditors) {
      const uri = editor.document.uri.toString();
      const file = shown?.coverage.files.find(({ path }) => shown.uriOf(path).toString() === uri);
      editor.setDecorations(
        this.added,
        file?.added.map((line) => lines(line, file.lastLines?.get(line))) ?? [],
      );
      editor.setDecorations(this.unreached, file ? gapsOf(file).map(({ start }) => lines(start)) : []);
    }
  }
}
