import type { RequiredInterface } from './task';

export type Status = 'modified' | 'read' | 'seen' | 'missed' | 'extra';

/** Null where the denominator is 0. */
export interface Rates {
  readonly recall: number | null;
  readonly precision: number | null;
}

export interface Metrics {
  readonly modification: { readonly file: Rates; readonly function: Rates };
  /** Null with no recorded activity. */
  readonly inspection: { readonly file: Rates; readonly function: Rates } | null;
}

/** Lines count from 1, inclusive. */
export interface LineRange {
  readonly start: number;
  readonly end: number;
}

export interface Standing {
  readonly status: Status;
  /** The step, from 1, that first read or edited it; or for `seen`, that first saw it. */
  readonly step?: number;
}

export interface FileReview extends Standing {
  readonly path: string;
  readonly added: boolean;
}

export interface FunctionReview extends FileReview {
  /** Such as `Class.method`. */
  readonly name: string;
}

/** One run of changed lines, placed in the base. An insertion sits on the line before it (line 1 at the top). */
export interface HunkReview extends LineRange, Standing {
  readonly path: string;
}

/** The lists hold only what gold or the attempt changed. */
export interface Review {
  readonly files: readonly FileReview[];
  readonly functions: readonly FunctionReview[];
  readonly hunks: readonly HunkReview[];
  /** Without added files and functions, as in LoLBench's paper. */
  readonly metrics: Metrics;
  readonly metricsIncludingAdded: Metrics;
}

/** Lines that the same step was the first to show or write. */
export interface ReadRange extends LineRange {
  readonly step: number;
}

/** What a step was about, in the attempt's current text. */
export interface Place {
  readonly kind: 'read' | 'hit' | 'edit';
  readonly path: string;
  /** Absent where the log does not tell, or the file is gone. Lines since replaced give what replaced them. */
  readonly range?: LineRange;
}

/** Inspection recall after each step. Null where gold has nothing to recall. */
export interface RecallCurve {
  readonly file: readonly number[] | null;
  readonly function: readonly number[] | null;
}

/** One file three ways. A side is undefined where the file does not exist. */
export interface FileVersions {
  readonly path: string;
  readonly base: string | undefined;
  readonly gold: string | undefined;
  readonly attempt: string | undefined;
}

export interface InterfaceReview extends RequiredInterface {
  /** Where the attempt defines it, if it does. */
  readonly location?: { readonly path: string; readonly line: number };
}
