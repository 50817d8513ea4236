import type { FileVersions, LineRange, Standing, Status } from '../model/review';
import { type Change, changeBetween, type Edit, gapAfter } from './change';
import { diffRuns, formatRuns, isEmpty, type Span } from './diff';
import { outlineOf } from './outline';
import { pairEdits } from './pairing';

export interface HunkMark extends Standing {
  /** An insertion sits on the line before it (line 1 at the top). */
  readonly base: LineRange;
  /** In the attempt's text, and always within it. */
  readonly range: LineRange;
  /** Nothing of it stands in the attempt's text: `range` is the line after which it would. */
  readonly insertion: boolean;
  /** The `FunctionMark` that it is part of. */
  readonly function?: string;
  /** Gold's change, or the attempt's for an extra, as `-` and `+` lines. */
  readonly diff: string;
}

export interface FunctionMark extends Standing {
  readonly name: string;
  readonly added: boolean;
  /** Whether the attempt's text defines it. */
  readonly present: boolean;
  /** The definition, or the line after which it would go. */
  readonly range: LineRange;
  readonly diff: string;
}

/** Marks are in the order of the attempt's text. */
export interface FileMarks {
  /** Undefined when neither gold nor the attempt changed the file. */
  readonly status: Status | undefined;
  readonly functions: readonly FunctionMark[];
  readonly hunks: readonly HunkMark[];
}

/** Sets the attempt's changes to one file against gold's, and places both in the attempt's text. */
export async function markFile(file: FileVersions): Promise<FileMarks> {
  const [byGold, byAttempt] = [file.gold !== file.base, file.attempt !== file.base];
  if (!byGold && !byAttempt) return { status: undefined, functions: [], hunks: [] };
  // Outlines are remembered, and those of a large file are made in threads, side by side.
  const outlines = [file.gold, file.attempt].map((text) => outlineOf(file.path, text));
  const [base] = await Promise.all([outlineOf(file.path, file.base), ...outlines]);
  const gold = changeBetween(base, await outlineOf(file.path, file.gold, base));
  const attempt = changeBetween(base, await outlineOf(file.path, file.attempt, base));
  const hunks = markHunks(gold, attempt).sort(byPlace);
  return {
    status: statusOf(byGold, byAttempt),
    functions: markFunctions(gold, attempt, hunks).sort(byPlace),
    hunks,
  };
}

function statusOf(byGold: boolean, byAttempt: boolean): Status {
  if (!byGold) return 'extra';
  return byAttempt ? 'modified' : 'missed';
}

function markHunks(gold: Change, attempt: Change): HunkMark[] {
  const mark = (change: Change, edit: Edit, status: Status, place: Span): HunkMark => ({
    status,
    base: rangeOf(edit.before, change.base.lines),
    range: rangeOf(place, attempt.result.lines),
    insertion: isEmpty(place),
    ...((gold.functions.has(edit.owner) || attempt.functions.has(edit.owner)) && { function: edit.owner }),
    diff: formatRuns([edit], change.base.lines, change.result.lines),
  });
  const pairs = pairEdits(gold, attempt);
  const marks: HunkMark[] = [];
  let previous: { edit: Edit; place: Span } | undefined;
  for (const [edit, answers] of pairs) {
    // Of several insertions at one place in the base, each belongs after the one before it.
    const follows = previous?.edit.before.to === edit.before.from ? previous.place : undefined;
    // The edits of a new class lie around its methods, which have marks of their own.
    const spans = (gold.base.parts.has(edit.owner) ? answers : answers.slice(0, 1)).map(({ after }) => after);
    const place = spans.length > 0 ? hull(spans) : placeOfMiss(edit, attempt, follows);
    marks.push(mark(gold, edit, statusOf(true, answers.length > 0), place));
    previous = { edit, place };
  }
  const answering = new Set([...pairs.values()].flat());
  const extras = attempt.edits.filter((edit) => !answering.has(edit));
  return marks.concat(extras.map((edit) => mark(attempt, edit, 'extra', edit.after)));
}

function placeOfMiss({ owner, before }: Edit, attempt: Change, follows: Span | undefined): Span {
  if (!isEmpty(before)) {
    return hull(
      [before.from, before.to - 1].map((line) => attempt.places[line] ?? gapAfter(attempt.places, line)),
    );
  }
  // What opens a definition, such as a new decorator, stays with it wherever the attempt has moved it.
  const opens = attempt.base.parts.get(owner)?.[0]?.from === before.from;
  const start = opens ? attempt.result.parts.get(owner)?.[0]?.from : undefined;
  const line = start ?? follows?.to ?? gapAfter(attempt.places, before.from - 1).to;
  const stranger = attempt.result.definitions?.find(
    ({ name, start, end }) => start <= line && line < end && !`${owner}.`.startsWith(`${name}.`),
  );
  return { from: stranger?.end ?? line, to: stranger?.end ?? line };
}

function markFunctions(gold: Change, attempt: Change, hunks: readonly HunkMark[]): FunctionMark[] {
  const hunkRanges = new Map(hunks.map((hunk) => [hunk.function, hunk.range]));
  return [...new Set([...gold.functions, ...attempt.functions])].map((name) => {
    const { base, result } = gold.functions.has(name) ? gold : attempt;
    const [before = [], after = []] = [base, result].map(({ functions }) => functions.get(name)?.lines);
    const definition = attempt.result.functions.get(name)?.first;
    const { start, end } = definition ?? hunkRanges.get(name) ?? { start: 1, end: 1 };
    return {
      name,
      status: statusOf(gold.functions.has(name), attempt.functions.has(name)),
      added: !base.functions.has(name),
      present: definition !== undefined,
      range: { start, end },
      diff: formatRuns(diffRuns(before, after), before, after),
    };
  });
}

function hull(spans: readonly Span[]): Span {
  return spans.reduce((a, b) => ({ from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) }));
}

function rangeOf(span: Span, lines: readonly string[]): LineRange {
  const clamp = (line: number): number => Math.max(1, Math.min(line, lines.length));
  return { start: clamp(isEmpty(span) ? span.from : span.from + 1), end: clamp(span.to) };
}

function byPlace(a: { range: LineRange }, b: { range: LineRange }): number {
  return a.range.start - b.range.start;
}
