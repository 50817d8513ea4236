import type { LineRange } from '../model/review';
import { diffRuns, type Run } from '../review/diff';
import type { Note } from './store';

/** Where a note's lines are in some later text. Those that are `gone` give the place where they were. */
export interface Followed extends LineRange {
  readonly fate: 'same' | 'changed' | 'gone';
}

/** The share of their words that two lines, or of their lines that two files, must have in common. */
const ALIKE = 0.5;

export function splitLines(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** Indentation and line endings make no difference. */
export function followNote(
  { source, start, end }: Pick<Note, 'source' | 'start' | 'end'>,
  text: string,
): Followed {
  if (text === source) return { start, end, fate: 'same' };
  const [before, after] = [keysOf(source), keysOf(text)];
  const runs = diffRuns(before, after);
  const lines = before
    .slice(start - 1, end)
    .map((_, offset) => followLine(start - 1 + offset, before, after, runs));
  const kept = lines.filter(({ fate }) => fate !== 'gone');
  const first = (kept[0] ?? lines[0])?.index ?? 0;
  const last = Math.max(first, kept.at(-1)?.index ?? 0);
  const isSame = last - first === end - start && lines.every(({ fate }) => fate === 'same');
  return { start: first + 1, end: last + 1, fate: kept.length === 0 ? 'gone' : isSame ? 'same' : 'changed' };
}

/** Of these texts by path, the one that a file which is gone was most likely renamed to. */
export function renamedTo(source: string, texts: ReadonlyMap<string, string>): string | undefined {
  const linesOf = (text: string): Set<string> => new Set(keysOf(text).filter(Boolean));
  return likest(
    linesOf(source),
    [...texts].map(([path, text]) => [path, linesOf(text)]),
  );
}

function followLine(
  index: number,
  before: readonly string[],
  after: readonly string[],
  runs: readonly Run[],
): { index: number; fate: Followed['fate'] } {
  const run = runs.findLast((each) => each.before.from <= index);
  if (!run || index >= run.before.to)
    return { index: index + (run ? run.after.to - run.before.to : 0), fate: 'same' };

  const key = before[index] ?? '';
  const isUnique = (lines: readonly string[]): boolean => lines.indexOf(key) === lines.lastIndexOf(key);
  if (/\w/.test(key) && after.includes(key) && isUnique(before) && isUnique(after))
    return { index: after.indexOf(key), fate: 'same' };

  const { from, to } = run.after;
  const alike = likest(
    wordsOf(key),
    after.slice(from, to).map((line, offset) => [from + offset, wordsOf(line)]),
  );
  if (alike !== undefined) return { index: alike, fate: after[alike] === key ? 'same' : 'changed' };
  if (to - from === run.before.to - run.before.from)
    return { index: from + index - run.before.from, fate: 'changed' };
  return { index: Math.min(from, after.length - 1), fate: 'gone' };
}

function likest<Key>(
  own: ReadonlySet<string>,
  candidates: readonly (readonly [Key, ReadonlySet<string>])[],
): Key | undefined {
  let best: { key: Key; likeness: number } | undefined;
  for (const [key, other] of candidates) {
    const likeness = (2 * [...own].filter((item) => other.has(item)).length) / (own.size + other.size);
    if (likeness >= ALIKE && likeness > (best?.likeness ?? 0)) best = { key, likeness };
  }
  return best?.key;
}

function keysOf(text: string): string[] {
  return splitLines(text).map((line) => line.trim());
}

function wordsOf(line: string): Set<string> {
  return new Set(line.match(/[\p{L}\p{N}_]+/gu));
}
