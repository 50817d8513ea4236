// Finds the one place where a hunk belongs. Any doubt is a refusal.
import {
  contextAround,
  firstDifference,
  isAlike,
  matchesAt,
  newLines,
  oldLines,
  type Reason,
  textsOf,
} from './compare';
import type { DraftHunk } from './hunk';
import type { Text } from './text';

export interface Place {
  /** How many lines of the file come before the hunk, or before the lines that are closest to it. */
  readonly start?: number;
  /** Why it cannot go there. */
  readonly refusal?: Reason;
  /** How it differs, if it goes there although some context does not match. */
  readonly fuzz?: Reason;
  readonly isApplied?: boolean;
  readonly isAmbiguous?: boolean;
}

/** Places that get this far match in every rare line, so a few are enough to tell one from many. */
const MAX_CANDIDATES = 100;

/** `hint` is where the header and the hunks before it say that it starts. */
export async function placeHunk(hunk: DraftHunk, text: Text, hint: number | undefined): Promise<Place> {
  const [old, wanted] = [oldLines(hunk), newLines(hunk)];
  const { leading, trailing } = contextAround(hunk);
  const size = text.lines.length;
  if (leading < 0) return { start: hint, refusal: 'The hunk changes nothing.' };
  if (old.length === 0) {
    if (size === 0 || hint === size) return { start: size };
    return { start: hint, refusal: 'The hunk has no context to place it by.' };
  }

  const applied = (start: number): Place => ({
    start,
    isApplied: true,
    refusal: 'The file already has this change.',
  });
  // Context on one side only would match whether the removed lines are gone or merely different.
  const isAppliedAt = (start: number): boolean =>
    matchesAt(wanted, text, start) &&
    (wanted.length > leading + trailing ||
      ((leading > 0 || start === 0) && (trailing > 0 || start + wanted.length === size)));
  const found = (start: number): Place => {
    const addsAgain =
      wanted.length > old.length &&
      ((trailing === 0 && start + old.length < size && isAppliedAt(start)) ||
        (leading === 0 && start > 0 && isAppliedAt(start + old.length - wanted.length)));
    return addsAgain ? applied(leading === 0 ? start + old.length - wanted.length : start) : { start };
  };
  if (hint !== undefined && matchesAt(old, text, hint)) return found(hint);
  if (hint !== undefined && isAppliedAt(hint)) return applied(hint);

  const alignments = await text.alignments(textsOf(old));
  const [only, other] = startsOf(alignments).filter((start) => matchesAt(old, text, start));
  if (only !== undefined && other !== undefined) {
    const refusal: Reason = (line) =>
      `The hunk fits at line ${line(only)} and at line ${line(other)}, and its header names neither.`;
    return { start: only, refusal, isAmbiguous: true };
  }
  if (only !== undefined) return found(only);
  const done = startsOf(await text.alignments(textsOf(wanted))).find(isAppliedAt);
  if (done !== undefined) return applied(done);
  return placeRoughly(hunk, text, alignments, hint);
}

function startsOf(alignments: readonly [number, number][]): number[] {
  return alignments.slice(0, MAX_CANDIDATES).map(([start]) => start);
}

function placeRoughly(
  hunk: DraftHunk,
  text: Text,
  alignments: readonly [number, number][],
  hint: number | undefined,
): Place {
  const [first, second] = alignments;
  const [votes, rivalVotes] = [first?.[1] ?? 0, second?.[1] ?? 0];
  const distance = (start: number): number => Math.abs(start - (hint ?? 0));
  const [start] = startsOf(alignments.filter(([, count]) => count === votes)).sort(
    (a, b) => distance(a) - distance(b),
  );
  if (start === undefined) {
    const refusal =
      text.lines.length === 0
        ? 'The hunk expects lines, but the file is empty.'
        : 'No line that could place the hunk is in the file.';
    return { start: hint, refusal };
  }
  const difference = firstDifference(hunk, text, start);
  const standsOut = start === hint ? votes > rivalVotes : votes >= 2 * rivalVotes;
  return standsOut && differsOnlyAtADistance(hunk, text, start)
    ? { start, fuzz: difference }
    : { start, refusal: difference };
}

/** Removed lines and the neighbours of every change must match, and more lines with words than differ. */
function differsOnlyAtADistance({ lines }: DraftHunk, text: Text, start: number): boolean {
  let [place, lead] = [start, 0];
  for (const [index, line] of lines.entries()) {
    if (line.sign === '+') continue;
    const isAtChange = lines.slice(Math.max(0, index - 1), index + 2).some(({ sign }) => sign !== ' ');
    if (isAlike(line, text.lines[place++])) lead += /\w/.test(line.text) ? 1 : 0;
    else if (isAtChange) return false;
    else lead--;
  }
  return lead > 0;
}
