import type { Warning } from '../model/job';
import type { TestResult } from '../model/score';

/** One way in which the attempt differs from gold, which can be undone by itself. */
export interface Unit {
  readonly path: string;
  /** `Class.method` or `Class`; a hunk's first line; a file's path; or what differs in a file's layout. */
  readonly name: string;
  /** `layout` is all of a file's mode, line endings, blank lines and order of definitions. */
  readonly kind: 'function' | 'class' | 'hunk' | 'file' | 'layout';
  /** Who changed it: only gold, both, or only the attempt. */
  readonly status: 'missed' | 'different' | 'extra';
  /** What taking gold's version does to the attempt. */
  readonly effect: 'adds' | 'replaces' | 'removes';
  /** Where it is in the attempt's file, or would go. Absent where the attempt has no such file. */
  readonly line?: number;
}

/** A function of gold's that the attempt missed or wrote differently. */
export interface Reach extends Pick<Unit, 'path' | 'name' | 'status' | 'line'> {
  /** It is one of the needed units, or lies in one. */
  readonly needed: boolean;
}

export interface LinkedTest extends TestResult {
  /** What it runs on gold. */
  readonly reaches: readonly Reach[];
}

export interface Explanation {
  /** Only `explained` names any unit as needed or harmful, and an official score has then confirmed them. */
  readonly outcome: 'explained' | 'resolved' | 'gold-fails' | 'undecided';
  /** The answer, in a sentence or two. Names stand in backticks. */
  readonly summary: string;
  /** Gold's changes that the attempt needs. */
  readonly needed: readonly Unit[];
  /** The attempt's own changes that must go. */
  readonly harmful: readonly Unit[];
  /** Gold's other changes that the attempt lacks. */
  readonly unneeded: readonly Unit[];
  /** No one of `needed` and `harmful` can be left out. False when the budget ran out first. */
  readonly minimal: boolean;
  /** The tests that the attempt fails. */
  readonly tests: readonly LinkedTest[];
  /** From the attempt to the version that resolves. */
  readonly patch: string;
  readonly runs: { readonly quick: number; readonly official: number };
  /** `no-links` says why no test reaches anything. */
  readonly warnings: readonly Warning[];
  /** Of the attempt's patch, as in a score. */
  readonly patchSha256: string;
  readonly suite?: string;
  /** ISO 8601. */
  readonly startedAt: string;
  readonly durationMs: number;
}

/** An explanation, with the texts that an editor needs to show it. */
export interface Explained {
  readonly explanation: Explanation;
  /** Each file that `patch` changes, as it leaves it. The text is absent where it deletes the file. */
  readonly fixed: readonly { readonly path: string; readonly isNew: boolean; readonly text?: string }[];
  /** The files that the tests' locations name, where no score of the attempt holds them. */
  readonly sources: readonly (readonly [path: string, text: string])[];
}
