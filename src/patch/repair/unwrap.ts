// Undoes what editors, terminals and chats do to a patch as a whole. Strings hold one byte per character.
import { parseJson } from '../../model/json';
import { decodeText } from '../../model/text';
import type { Fault } from './faults';

interface Unwrapped {
  readonly lines: readonly string[];
  readonly hasFinalNewline: boolean;
  readonly faults: readonly Fault[];
}

/** Each returns the text itself unless it has that fault. */
const STEPS: readonly [Fault, (text: string) => string][] = [
  ['encoding', decode],
  ['cr', (text) => (text.includes('\n') ? text : text.replaceAll('\r', '\n'))],
  ['escaped', unescape],
  ['coloured', decolour],
  ['indented', dedent],
  ['run-together', separate],
];

export function unwrap(patch: Buffer): Unwrapped {
  let text = patch.toString('latin1');
  const faults: Fault[] = [];
  for (const [fault, undo] of STEPS) {
    const undone = undo(text);
    if (undone !== text) faults.push(fault);
    text = undone;
  }
  const hasFinalNewline = text.endsWith('\n');
  return { lines: (hasFinalNewline ? text.slice(0, -1) : text).split('\n'), hasFinalNewline, faults };
}

function decode(text: string): string {
  if (!/^(\xff\xfe|\xfe\xff)/.test(text)) return text.replace(/^\xef\xbb\xbf/, '');
  const units = Buffer.from(text.slice(0, text.length - (text.length % 2)), 'latin1');
  return Buffer.from(decodeText(units)).toString('latin1');
}

function unescape(text: string): string {
  const line = text.trim();
  if (line.includes('\n') || !line.includes('\\n@@')) return text;
  const literal = Buffer.from(line.startsWith('"') ? line : `"${line}"`, 'latin1').toString();
  const value = parseJson(literal);
  return typeof value === 'string' ? Buffer.from(value).toString('latin1') : text;
}

/* eslint-disable no-control-regex */
function decolour(text: string): string {
  // Codes in the lines of a plain diff belong to the file.
  return /(?<![^\n])\x1b\[[\d;]*m(@@|diff )/.test(text) ? text.replace(/\x1b\[[\d;]*m/g, '') : text;
}
/* eslint-enable no-control-regex */

/** The first hunk tells the indent, since trimming the whole text takes it from the first header. */
function dedent(text: string): string {
  const indent = (/^([ \t]*)@@/m.exec(text) ?? /^([ \t]*)(diff --git|\*\*\* Begin) /m.exec(text))?.[1];
  const dedented = indent
    ? text.replace(/[^\n]+/g, (line) => (line.startsWith(indent) ? line.slice(indent.length) : line))
    : text;
  return dedented.replace(/^[ \t]+(?=diff --git |--- )/, '');
}

const AFTER_GIT_TITLE = /^(index \w+\.\.|(old|new file|deleted file) mode |similarity index |--- a\/)/;
/** A quote after it would show that it is a string in the file. */
const HUNK_AFTER_ESCAPE = /\\n(?=@@ -\d+,\d+ \+\d+,\d+ @@[^'"\\]*$)/;

/** Patches that are joined after trimming have a header at the end of another line. */
function separate(text: string): string {
  const lines = text.split('\n').map((line, index, all) => {
    const title = AFTER_GIT_TITLE.test(all[index + 1] ?? '') ? line.lastIndexOf('diff --git ') : -1;
    const before = line.slice(0, title);
    if (title > 0) return (before.trim() === '' ? '' : `${before}\n`) + line.slice(title);
    return line.startsWith(' ') ? line.replace(HUNK_AFTER_ESCAPE, '\n') : line;
  });
  return lines.join('\n');
}
