// What a command would do if it worked, told from its words alone.
import type { Check, Edit, Step } from '../../model/activity';
import type { Search } from '../hits';
import type { Memory } from '../memory';
import type { Place } from '../place';

/** From 1, inclusive. The end may be infinite. */
export type Span = readonly [start: number, end: number];

export interface View {
  readonly kind: 'view';
  readonly path: string;
  /** The lines asked for, in order. Absent where only the file could tell, as for `tail`. */
  readonly spans?: readonly Span[];
  /** Captures a line's number and its text, where lines are numbered. */
  readonly numbering?: RegExp;
}

/** What a command writes to its output. */
export type Printout = (
  | View
  | { readonly kind: 'literal'; readonly text: string }
  /** Several files, each under `==> NAME <==`. */
  | { readonly kind: 'sections'; readonly place: Place; readonly spans?: readonly Span[] }
  | ({ readonly kind: 'hits' } & Search)
  /** Paths, one on each line; the entries of a folder; or the output of `git status`. */
  | { readonly kind: 'names' | 'entries' | 'status'; readonly place: Place }
  | { readonly kind: 'diff'; readonly place: Place; readonly isCurrent: boolean }
  /** The text of files, in a form that we cannot trace back. */
  | { readonly kind: 'untraceable' }
  | { readonly kind: 'other' }
) & {
  /** The most lines that it can have. */
  readonly most?: number;
};

export interface Meaning {
  readonly prints?: readonly Printout[];
  readonly edits?: readonly Edit[];
  readonly check?: Check;
  readonly lookup?: 'history' | 'network';
  readonly purpose?: Step['purpose'];
  /** It may read or write files in a way that we cannot follow. */
  readonly isOpaque?: boolean;
  /** Exit status 1 is an answer, as from `grep`. */
  readonly isQuestion?: boolean;
}

export interface Invocation {
  /** As named, perhaps with a folder. */
  readonly program: string;
  readonly args: readonly string[];
  /** What is piped or redirected into it. */
  readonly input: readonly Printout[];
  readonly place: Place;
  readonly memory: Memory;
  /** The meaning of a command that this one starts, as `xargs` does. */
  start(argv: readonly string[]): Meaning;
}

export type Program = (invocation: Invocation) => Meaning;

export const OTHER: Printout = { kind: 'other' };
export const UNTRACEABLE: Printout = { kind: 'untraceable' };
export const PRINTS: Meaning = { prints: [OTHER] };
export const OPAQUE: Meaning = { prints: [OTHER], isOpaque: true };

export function showsFiles({ kind }: Printout): boolean {
  return ['view', 'sections', 'untraceable'].includes(kind);
}

/** What is left of some output after a filter that we do not follow. */
export function scrambled(input: readonly Printout[]): Printout {
  return input.some(showsFiles) ? UNTRACEABLE : OTHER;
}

export function literalOf(input: readonly Printout[]): string | undefined {
  const [only, second] = input;
  return only?.kind === 'literal' && !second ? only.text : undefined;
}
