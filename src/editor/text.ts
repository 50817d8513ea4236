import * as vscode from 'vscode';

/** Notifications and progress turn `[label](command:…)` into links, and task text must stay text. */
export function unlinked(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Labels turn `$(name)` into icons. */
export function iconless(text: string): string {
  return text.replaceAll('$(', '$\u200b(');
}

/** Appends a diff inside a fence that its own text cannot close. */
export function appendDiff(
  markdown: vscode.MarkdownString,
  diff: string,
  maxLines = 60,
): vscode.MarkdownString {
  const lines = diff.trimEnd().split('\n');
  const shown =
    lines.length > maxLines
      ? [...lines.slice(0, maxLines), `  … ${lines.length - maxLines} more lines`]
      : lines;
  const longestRun = (diff.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return markdown.appendMarkdown(`\n${fence}diff\n${shown.join('\n')}\n${fence}\n`);
}

export function timeLabel(iso: string): string {
  return new Date(iso).toLocaleString(vscode.env.language, { dateStyle: 'medium', timeStyle: 'short' });
}
