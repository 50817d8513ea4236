import type { Misfit } from '../model/misfit';

/**
 * A file with what each misfit wants put where it came closest, for a person to merge from; it is no repair.
 * The file may have been edited since. A hunk whose place is gone, or that never had one, goes at the end.
 */
export function withHunksForced(text: string, misfits: readonly Misfit[]): string {
  const lines = linesOf(text);
  // From the bottom up, so that the lines above stay where they were seen.
  for (const { wanted, actual, line = 1 } of misfits.toSorted((a, b) => (b.line ?? 0) - (a.line ?? 0))) {
    if (wanted === undefined) continue;
    const seen = linesOf(actual ?? '');
    const start = nearest(lines, seen, line - 1) ?? lines.length;
    lines.splice(start, seen.length, ...linesOf(wanted));
  }
  return lines.map((line) => `${line}\n`).join('');
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

function nearest(lines: readonly string[], sought: readonly string[], near: number): number | undefined {
  if (sought.length === 0) return undefined;
  const starts = [...lines.keys()].filter((start) => sought.every((line, at) => lines[start + at] === line));
  return starts.sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0];
}
