// How the lines of a hunk stand to those of a file, at one place.
import type { Fault } from './faults';
import type { DraftHunk, Line } from './hunk';
import { decodeLines, gist, type Text } from './text';

type Likeness = 'same' | 'line-end' | 'end-of-file' | 'unmarked-context' | 'whitespace' | 'indent' | 'other';

/** A sentence. One that names lines is told their numbers, which other hunks may have changed. */
export type Reason = string | ((numberOf: (position: number) => number) => string);

export function tell(reason: Reason, positionOf = (position: number) => position): string {
  return typeof reason === 'string' ? reason : reason((position) => positionOf(position) + 1);
}

/** The lines that the file has before the hunk. */
export function oldLines({ lines }: DraftHunk): Line[] {
  return lines.filter(({ sign }) => sign !== '+');
}

export function newLines({ lines }: DraftHunk): Line[] {
  return lines.filter(({ sign }) => sign !== '-');
}

export function textsOf(lines: readonly Line[]): string[] {
  return lines.map(({ text }) => text);
}

export function contextAround({ lines }: DraftHunk): { leading: number; trailing: number } {
  const isChange = ({ sign }: Line): boolean => sign !== ' ';
  return { leading: lines.findIndex(isChange), trailing: lines.length - 1 - lines.findLastIndex(isChange) };
}

function likeness({ sign, text }: Line, actual: string | undefined): Likeness {
  if (text === actual) return 'same';
  if (actual === undefined || gist(text) !== gist(actual)) return 'other';
  const [ours, theirs] = [withoutEnd(text), withoutEnd(actual)];
  if (ours === theirs) return text.endsWith('\n') === actual.endsWith('\n') ? 'line-end' : 'end-of-file';
  if (gist(text) === '' || indentOf(ours) === indentOf(theirs)) return 'whitespace';
  return sign === ' ' && ` ${ours}` === theirs ? 'unmarked-context' : 'indent';
}

/** Indentation must agree, or the added lines would be indented wrongly too. */
export function isAlike(line: Line, actual: string | undefined): boolean {
  const found = likeness(line, actual);
  return found !== 'other' && found !== 'indent';
}

export function matchesAt(lines: readonly Line[], text: Text, start: number): boolean {
  return lines.every((line, offset) => isAlike(line, text.lines[start + offset]));
}

export function withoutEnd(line: string): string {
  return line.replace(/\r?\n$/, '');
}

function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

interface Comparison {
  readonly faults: readonly Fault[];
  /** The end that added lines must take. Absent when the hunk has it right. */
  readonly lineEnd?: '\n' | '\r\n' | 'mixed';
}

/** The faults of a hunk that goes at `start`, its own among them. */
export function compareAt(hunk: DraftHunk, text: Text, start: number): Comparison {
  const old = oldLines(hunk);
  const found = new Set(old.map((line, offset) => likeness(line, text.lines[start + offset])));
  const faults = new Set(hunk.faults);
  for (const fault of ['whitespace', 'end-of-file', 'unmarked-context'] as const) {
    if (found.has(fault)) faults.add(fault);
  }
  const ends = old.flatMap(({ text: line }, offset) => {
    const actual = text.lines[start + offset];
    return line.endsWith('\n') && actual?.endsWith('\n')
      ? [[line, actual].map((each) => each.endsWith('\r\n'))]
      : [];
  });
  if (ends.every(([ours, theirs]) => ours === theirs)) return { faults: [...faults] };
  if (ends.every(([, theirs]) => !theirs)) return { faults: [...faults.add('crlf')], lineEnd: '\n' };
  if (ends.some(([, theirs]) => !theirs)) return { faults: [...faults], lineEnd: 'mixed' };
  // What was taken for the patch's CRLF is the file's own.
  if (!faults.delete('crlf')) faults.add('lf');
  return { faults: [...faults], lineEnd: '\r\n' };
}

/** A sentence on the first line that differs. */
export function firstDifference(hunk: DraftHunk, text: Text, start: number): Reason {
  const old = oldLines(hunk);
  const offset = old.findIndex((line, each) => !isAlike(line, text.lines[start + each]));
  const position = start + offset;
  const [line, actual] = [old[offset], text.lines[position]];
  if (!line) return 'The hunk fits in too many places.';
  const expects = `${line.sign === '-' ? 'removes' : 'expects'} ${quoteLine(line.text)}`;
  if (actual === undefined)
    return `The hunk ${expects} ${position < 0 ? 'before the start' : 'after the end'} of the file.`;
  if (likeness(line, actual) === 'indent') {
    return (numberOf) =>
      `Line ${numberOf(position)} is indented by ${describeIndent(actual)} in the file, and by ${describeIndent(line.text)} in the hunk.`;
  }
  return (numberOf) => `The hunk ${expects}, but line ${numberOf(position)} is ${quoteLine(actual)}.`;
}

export function quoteLine(line: string): string {
  const text = decodeLines([line]).trim();
  return text === '' ? 'a blank line' : `\`${text.length > 100 ? `${text.slice(0, 100)}…` : text}\``;
}

function describeIndent(line: string): string {
  const indent = indentOf(line);
  if (indent.includes('\t') && indent.includes(' ')) return 'tabs and spaces';
  return `${indent.length} ${indent.includes('\t') ? 'tab' : 'space'}${indent.length === 1 ? '' : 's'}`;
}
