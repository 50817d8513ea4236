import * as vscode from 'vscode';
import type { LineRange } from '../../model/review';
import type { MarkedFile } from '../../review/review';
import { appendStepLink, stepTitle } from '../activity/step-link';
import { Disposer } from '../disposer';
import { appendDiff } from '../text';
import type { Coverage } from './coverage';

/** A hunk is shaded, the place of one that is absent is underlined, and a function has a bar beside it. */
type Shape = 'hunk' | 'gap' | 'function';

export function rangeOf({ start, end }: LineRange): vscode.Range {
  return new vscode.Range(start - 1, 0, end - 1, Number.MAX_SAFE_INTEGER);
}

/** Paints gold's hunks and functions in the text and the overview ruler, and shows gold's change on hover. */
export class Highlights extends Disposer implements vscode.HoverProvider {
  private readonly types = new Map<string, vscode.TextEditorDecorationType>();

  constructor(private readonly coverage: Coverage) {
    super();
    const paintAll = (): void => vscode.window.visibleTextEditors.forEach((editor) => this.paint(editor));
    this.own(
      coverage.onDidChange(paintAll),
      vscode.window.onDidChangeVisibleTextEditors(paintAll),
      vscode.languages.registerHoverProvider({ scheme: 'file' }, this),
    );
  }

  provideHover({ uri }: vscode.TextDocument, position: vscode.Position): vscode.Hover | undefined {
    const file = this.coverage.fileAt(uri);
    const isHere = ({ range }: { range: LineRange }): boolean => rangeOf(range).contains(position);
    const hunks = file?.hunks.filter(isHere) ?? [];
    const marks =
      hunks.length > 0
        ? hunks
        : (file?.functions.filter(({ range }) => range.start === position.line + 1) ?? []);
    const contents = marks.map(({ status, step, diff }) => {
      const title =
        status === 'extra'
          ? '**Extra**: your change, which gold does not make'
          : `**Gold's change** (${this.coverage.label(status)})`;
      const markdown = new vscode.MarkdownString(title);
      const link = step && { step, path: file?.path, line: position.line + 1 };
      if (link) appendStepLink(markdown.appendMarkdown(' · '), stepTitle({ status, step }), link);
      return appendDiff(markdown.appendMarkdown('\n'), diff);
    });
    return contents.length > 0 ? new vscode.Hover(contents) : undefined;
  }

  private paint(editor: vscode.TextEditor): void {
    const file = this.coverage.fileAt(editor.document.uri);
    const ranges = file ? this.rangesOf(file) : undefined;
    for (const type of this.types.values()) editor.setDecorations(type, ranges?.get(type) ?? []);
  }

  private rangesOf({ hunks, functions }: MarkedFile): Map<vscode.TextEditorDecorationType, vscode.Range[]> {
    const marks = [
      ...functions.filter(({ present }) => present).map((mark) => ({ ...mark, shape: 'function' as const })),
      ...hunks.map((mark) => ({ ...mark, shape: mark.insertion ? ('gap' as const) : ('hunk' as const) })),
    ];
    const ranges = new Map<vscode.TextEditorDecorationType, vscode.Range[]>();
    for (const { shape, status, range } of marks) {
      const type = this.typeOf(shape, this.coverage.colour(status));
      ranges.set(type, [...(ranges.get(type) ?? []), rangeOf(range)]);
    }
    return ranges;
  }

  private typeOf(shape: Shape, colour: string): vscode.TextEditorDecorationType {
    const key = `${shape} ${colour}`;
    const type =
      this.types.get(key) ?? this.own(vscode.window.createTextEditorDecorationType(styleOf(shape, colour)));
    this.types.set(key, type);
    return type;
  }
}

function styleOf(shape: Shape, colour: string): vscode.DecorationRenderOptions {
  const solid = new vscode.ThemeColor(colour);
  const inRuler = {
    isWholeLine: true,
    overviewRulerColor: solid,
    overviewRulerLane: vscode.OverviewRulerLane.Center,
  };
  switch (shape) {
    case 'hunk':
      return { ...inRuler, backgroundColor: new vscode.ThemeColor(`${colour}Background`) };
    case 'gap':
      return { ...inRuler, borderColor: solid, borderStyle: 'dashed', borderWidth: '0 0 1px 0' };
    case 'function':
      return { isWholeLine: true, borderColor: solid, borderStyle: 'solid', borderWidth: '0 0 0 2px' };
  }
}
