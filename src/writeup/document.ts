// What a report says, in no format. Every string in it is text: no renderer may take one for markup.
import { stripVTControlCharacters } from 'node:util';
import { clip } from '../model/text';

export type Tone = 'good' | 'bad' | 'warn' | 'neutral';

export type Inline =
  | string
  | { readonly kind: 'code' | 'strong' | 'faint'; readonly text: string }
  | { readonly kind: 'tag'; readonly text: string; readonly tone: Tone }
  /** A picture of a share that the text beside it gives too. `band` is a range to compare it with. */
  | { readonly kind: 'meter'; readonly share: number; readonly band?: readonly [number, number] };

export type Line = readonly Inline[];

export type Block =
  | { readonly kind: 'paragraph'; readonly line: Line }
  | { readonly kind: 'list'; readonly items: readonly Line[] }
  | { readonly kind: 'table'; readonly head: readonly string[]; readonly rows: readonly (readonly Line[])[] }
  | { readonly kind: 'listing'; readonly text: string; readonly isDiff?: boolean }
  /** Someone's words, with their line breaks. */
  | { readonly kind: 'quote'; readonly text: string }
  /** Blocks under a title. A format that can fold them does so if `isFolded`. */
  | {
      readonly kind: 'entry';
      readonly title: Line;
      readonly blocks: readonly Block[];
      readonly isFolded?: boolean;
    };

export interface Section {
  readonly heading: string;
  readonly blocks: readonly Block[];
}

export interface Document {
  readonly title: string;
  readonly byline: string;
  /** It comes first, and stands out. */
  readonly answer: Section & { readonly tone: Tone };
  readonly sections: readonly Section[];
}

const LINE_CHARS = 1000;

export const code = (text: string): Inline => ({ kind: 'code', text });
export const strong = (text: string): Inline => ({ kind: 'strong', text });
export const faint = (text: string): Inline => ({ kind: 'faint', text });
export const tag = (text: string, tone: Tone): Inline => ({ kind: 'tag', text, tone });
export const paragraph = (...line: Inline[]): Block => ({ kind: 'paragraph', line });

/** For our own sentences, in which names stand in backticks. */
export function withNames(sentence: string): Inline[] {
  return sentence.split('`').map((part, index) => (index % 2 === 1 ? code(part) : part));
}

/** A long text is cut, and says so. */
export function listing(text: string, mostLines: number, isDiff = false): Block {
  const lines = text.replace(/\n+$/, '').split('\n');
  const more = lines.length - mostLines;
  const shown = more > 1 ? [...lines.slice(0, mostLines), `… ${more} more lines`] : lines;
  return { kind: 'listing', text: shown.map((line) => clip(line, LINE_CHARS)).join('\n'), isDiff };
}

/** Says what a list leaves out, if anything. */
export function leftOut(total: number, most: number, where: string): Block[] {
  return total > most ? [paragraph(faint(`${total - most} more are left out; ${where}.`))] : [];
}

/** Without what could drive a terminal, or reorder the text around it. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\ufffd');
}
