import * as vscode from 'vscode';
import type { Standing } from '../../model/review';
import { isMiss, stepLabel } from '../../review/wording';
import type { Activity } from './activity';

const COMMAND = 'benchside.showStep';

/** A step, from 1. Of the places that it was about, `path` and `line` say which to open. */
export interface StepLink {
  readonly step: number;
  readonly path?: string;
  readonly line?: number;
}

/** The step of something that the attempt changed may have read it, or written it. */
export function stepTitle(standing: Standing): string {
  return isMiss(standing.status) ? stepLabel(standing) : `step ${standing.step}`;
}

export function stepCommand(title: string, link: StepLink): vscode.Command {
  return { title, tooltip: 'Show this step in the timeline', command: COMMAND, arguments: [link] };
}

/** `title` is taken for Markdown. No other command can be linked to from the result. */
export function appendStepLink(
  markdown: vscode.MarkdownString,
  title: string,
  link: StepLink,
): vscode.MarkdownString {
  const query = encodeURIComponent(JSON.stringify([link]))
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
  markdown.isTrusted = { enabledCommands: [COMMAND] };
  return markdown.appendMarkdown(`[${title}](command:${COMMAND}?${query} "Show this step in the timeline")`);
}

/** A link as it is; for a file, the step that first read or saw it; and for nothing, the step of the cursor's line. */
export async function linkFor(
  target: vscode.Uri | Partial<StepLink> | undefined,
  { session, trace }: Activity,
): Promise<StepLink | undefined> {
  if (target instanceof vscode.Uri) {
    const path = session.pathOf(target) ?? '';
    const { readAt, seenAt } = trace.noticeOf(path);
    const step = readAt ?? seenAt;
    return step ? { step, path } : undefined;
  }
  if (target) return target.step ? { step: target.step, path: target.path, line: target.line } : undefined;

  const editor = vscode.window.activeTextEditor;
  const path = editor && session.pathOf(editor.document.uri);
  if (!path) return undefined;
  const line = editor.selection.active.line + 1;
  const ranges = await trace.readRanges(path, editor.document.getText());
  const range = ranges.find(({ start, end }) => start <= line && line <= end);
  return range && { step: range.step, path, line };
}
