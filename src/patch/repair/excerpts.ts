import type { Misfit } from '../../model/misfit';
import { newLines, oldLines, textsOf } from './compare';
import type { FileFit } from './fit-file';
import type { HunkFit } from './fit-hunks';
import { decodeLines } from './text';

/** The hunk beside the lines of the file from `start`. */
export function hunkMisfit(
  path: string,
  reason: string,
  { hunk, start, isApplied }: HunkFit,
  lines: readonly string[],
): Misfit {
  const [expected, wanted] = [textsOf(oldLines(hunk)), textsOf(newLines(hunk))];
  const misfit = {
    path,
    reason,
    hunk: hunk.label,
    expected: decodeLines(expected),
    wanted: decodeLines(wanted),
  };
  if (start === undefined || lines.length === 0) return misfit;
  const from = Math.max(0, Math.min(start, lines.length - 1));
  const to = Math.max(from + 1, start + (isApplied ? wanted : expected).length);
  return { ...misfit, line: from + 1, actual: decodeLines(lines.slice(from, to)) };
}

/** A file that is left out whole. One that clashes is shown beside what the patch would put there. */
export function fileMisfit(path: string, reason: string, { hunks, lines }: FileFit): Misfit {
  if (hunks.length === 0) return { path, reason };
  const side = (take: typeof oldLines): string =>
    decodeLines(hunks.flatMap(({ hunk }) => textsOf(take(hunk))));
  const misfit = { path, reason, expected: side(oldLines), wanted: side(newLines) };
  return lines.length > 0 ? { ...misfit, line: 1, actual: decodeLines(lines) } : misfit;
}

/** Git's own words stand in when no better cause was found. */
export function orComplaints(misfits: Misfit[], complaints: readonly string[]): Misfit[] {
  return misfits.length > 0 ? misfits : [{ path: '', reason: `Git rejects it: ${complaints.join('; ')}.` }];
}
