import { isUtf8 } from 'node:buffer';
import { messageOf } from '../../model/errors';
import type { Reading } from '../item';

/** Python writes these words for numbers that JSON lacks, and the official harnesses read them back. */
const NOT_FINITE = /NaN|-?Infinity/;
const STRING_OR_NOT_FINITE = new RegExp(String.raw`("[^"\\]*(?:\\.[^"\\]*)*")|${NOT_FINITE.source}`, 'g');

/** A member is `"key": value`, and gives its value. `line` is where the bytes start in their file. */
export function parseRow(bytes: Buffer, isMember: boolean, line = 1): Reading {
  if (!isUtf8(bytes)) return { reason: 'It is not valid UTF-8; save the file in that encoding.' };
  const own = bytes.toString().trimEnd();
  const text = isMember ? `{${own}}` : own;
  try {
    const value = parse(text);
    return { value: isMember ? Object.values(value as object)[0] : value };
  } catch (error) {
    return { reason: `It is not valid JSON: ${describe(error, text, line)}.` };
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!NOT_FINITE.test(text)) throw error;
    return JSON.parse(text.replace(STRING_OR_NOT_FINITE, (_, string?: string) => string ?? 'null'));
  }
}

function describe(error: unknown, text: string, firstLine: number): string {
  const message = messageOf(error)
    .replace(/\s+/g, ' ')
    .replace(/ is not valid JSON$/, '');
  const [, problem = message, position] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  const linesBefore = text.slice(0, Number(position)).split('\n').length - 1;
  return linesBefore > 0 ? `${problem} on line ${firstLine + linesBefore}` : problem;
}
