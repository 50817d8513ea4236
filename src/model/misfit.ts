import { listed } from './text';

/** A part of a patch that does not apply. */
export interface Misfit {
  /** Empty when the patch is too broken to name a file. */
  readonly path: string;
  /** A sentence that names the cause. */
  readonly reason: string;
  /** Its header, such as `@@ -12,7 +12,8 @@`. Absent when the fault is not in one hunk. */
  readonly hunk?: string;
  /** Where `actual` starts in the file, from 1. */
  readonly line?: number;
  /** The lines that the patch expects to find. */
  readonly expected?: string;
  /** The lines of the file that come closest. */
  readonly actual?: string;
  /** What the patch would make of `expected`. */
  readonly wanted?: string;
}

/** Such as `src/a.py @@ -12,7 +12,8 @@`. */
export function misfitLabel({ path, hunk }: Misfit): string {
  return [path || 'The patch', hunk].filter(Boolean).join(' ');
}

/** For a terminal or a log. */
export function describeMisfit(misfit: Misfit): string[] {
  const { reason, expected, actual, line } = misfit;
  const quoted = (heading: string, text: string | undefined): string[] =>
    text && expected !== actual ? [`  ${heading}`, ...excerpt(text).map((each) => `    | ${each}`)] : [];
  return [
    `${misfitLabel(misfit)}: ${reason}`,
    ...quoted('It expects:', expected),
    ...quoted(line ? `The file has, from line ${line}:` : 'The file has:', actual),
  ];
}

const LINES_SHOWN = 30;

export function excerpt(text: string): string[] {
  const lines = text.replace(/\n$/, '').split('\n');
  const more = lines.length - LINES_SHOWN;
  return more > 1 ? [...lines.slice(0, LINES_SHOWN), `… ${more} more lines`] : lines;
}

/** What a repair did, as one sentence. */
export function repairLabel(repair: { repairs: readonly string[]; misfits: readonly Misfit[] }): string {
  const leftOut = repair.misfits.map(misfitLabel);
  const steps = [...repair.repairs, ...(leftOut.length > 0 ? [`left out ${listed(leftOut)}`] : [])];
  return steps.length > 0 ? `The patch was repaired: ${steps.join('; ')}.` : 'The patch was repaired.';
}
