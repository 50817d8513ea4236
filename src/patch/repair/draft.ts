// Reads a patch as its author meant it, where `sections.ts` reads it as Git does.
import { Cursor, readBinary } from '../sections';
import { isChange, isStrayChange } from './extent';
import type { Fault } from './faults';
import { type Header, readHeader } from './header';
import { type DraftHunk, isCounted, readHunk } from './hunk';
import { unwrap } from './unwrap';

export interface DraftFile extends Header {
  readonly hunks: readonly DraftHunk[];
  /** The whole section, for Git, if it holds binary data. */
  readonly binary?: Buffer;
}

/** The first of some lines that change something, but belong to no file or to no hunk. */
interface Stray {
  /** From 1. */
  readonly line: number;
  readonly text: string;
}

export interface Draft {
  readonly files: readonly DraftFile[];
  readonly strays: readonly Stray[];
  /** Those of the text as a whole. */
  readonly faults: readonly Fault[];
}

/** Opens what may be a file's header. */
const HEADING = /^(diff -|Index: |--- |\+\+\+ |Binary files |\*\*\* (Add|Update|Delete) File: )/;

export function readDraft(patch: Buffer): Draft {
  const { lines, hasFinalNewline, faults: wrappings } = unwrap(patch);
  const cursor = new Cursor(lines);
  const files: DraftFile[] = [];
  const strays: Stray[] = [];
  let isStraying = false;
  while (!cursor.done) {
    const [start, text] = [cursor.index, cursor.peek()];
    const header = readHeader(cursor);
    if (header) files.push(readFile(header, start, cursor, { hasFinalNewline, strays }));
    else cursor.take();
    const isLost = /^(@@|Binary files )/.test(text) || (files.length > 0 && isStrayChange(text));
    if (!header && isLost && !isStraying) strays.push({ line: start + 1, text });
    isStraying = !header && (isStraying || isLost);
  }
  const faults: (Fault | false)[] = [
    files.length > 0 && lines[0]?.trim() === '' && 'leading-blank-line',
    files.length > 0 && lines.some((line) => /^(```|~~~)(diff|patch)?\r?$/.test(line)) && 'fenced',
    files.some(({ style }) => style === 'envelope') && 'envelope',
    lines.some((line) => /^\*\*\* \d+(,\d+)? \*{4}\r?$/.test(line)) && 'context-diff',
  ];
  return { files, strays, faults: [...wrappings, ...faults.filter((fault) => fault !== false)] };
}

interface Surroundings {
  readonly hasFinalNewline: boolean;
  readonly strays: Stray[];
}

/** The cursor is after the header, which began at `start`. */
function readFile(header: Header, start: number, cursor: Cursor, around: Surroundings): DraftFile {
  const blocks = readBinary(cursor);
  const faults = [...header.faults];
  if (blocks?.length === 0) faults.push('binary-stub');
  if (cursor.done && !around.hasFinalNewline) faults.push('no-final-newline');
  // Git wants an empty line after binary data, which trimming takes.
  const section = `${cursor.lines.slice(start, cursor.index).join('\n')}\n\n`;
  const hunks = blocks ? [] : readHunks(cursor, header, around);
  // Hunks answer for their own line ends.
  if (hunks.length === 0 && section.includes('\r\n')) faults.push('crlf');
  const binary = blocks?.length ? Buffer.from(section.replaceAll('\r\n', '\n'), 'latin1') : undefined;
  return { ...header, faults, hunks, binary };
}

function readHunks(
  cursor: Cursor,
  { style }: Header,
  { hasFinalNewline, strays }: Surroundings,
): DraftHunk[] {
  const hunks: DraftHunk[] = [];
  let isApart = false;
  let isFirst = true;
  for (; !cursor.done && !HEADING.test(cursor.peek()); isFirst = false) {
    const isHeadless = isFirst && /^[-+ ]/.test(cursor.peek());
    const hunk = isHeadless || cursor.peek().startsWith('@@') ? readHunk(cursor, hasFinalNewline) : undefined;
    const faults: Fault[] = isApart && style !== 'envelope' ? ['interrupted'] : [];

    const end = cursor.index;
    const mayHideChanges = hunk?.faults.includes('unmarked-context') && !isCounted(hunk);
    const stray = skipText(cursor, mayHideChanges ? isChange : isStrayChange);
    isApart = cursor.index > end;
    if (stray && hunk && !isCounted(hunk)) faults.push('torn');
    if (stray) strays.push(stray);
    if (hunk && !isMereHeading(hunk)) {
      // That format never numbers its hunks.
      const own = hunk.faults.filter((fault) => fault !== 'bare-hunk' || style !== 'envelope');
      hunks.push({ ...hunk, faults: [...own, ...faults] });
    }
  }
  return hunks;
}

/** Goes to the next hunk or file. */
function skipText(cursor: Cursor, isLost: (line: string) => boolean): Stray | undefined {
  let stray: Stray | undefined;
  for (; !cursor.done && !cursor.peek().startsWith('@@') && !HEADING.test(cursor.peek()); cursor.take()) {
    if (isLost(cursor.peek())) stray ??= { line: cursor.index + 1, text: cursor.peek() };
  }
  return stray;
}

/** Codex stacks `@@` lines to name a class and then its method. */
function isMereHeading({ lines, label }: DraftHunk): boolean {
  return !label.startsWith('@@ -') && lines.every(({ sign }) => sign === ' ');
}
