import type { StackFrame, TestStatus } from '../model/score';

/** A frame with its path as the runner printed it. */
export interface PrintedFrame extends StackFrame {
  /** Only the end of the path is known, such as a Java package and file name. */
  readonly partial?: boolean;
}

export interface Comparison {
  readonly expected: string;
  readonly actual: string;
}

export interface Failure {
  readonly message: string;
  /** Innermost first. */
  readonly frames: readonly PrintedFrame[];
  readonly comparison?: Comparison;
}

/** One test, or one parameter of it, under the id that its runner gave it. */
export interface Case {
  readonly id: string;
  /** What a list may call it instead: the first line of its docstring, or its bare name. */
  readonly alias?: string;
  /** The same, for a runner whose tests are listed in several ways. */
  readonly aliases?: readonly string[];
  readonly status: TestStatus;
  readonly durationMs?: number;
  readonly failure?: Failure;
}

/** A failure that kept tests from running. */
export interface Breakage {
  /** `runner` is an exception outside any import or test, and `stop` is a `Stop`. */
  readonly kind: 'build' | 'import' | 'fixture' | 'runner' | 'stop';
  readonly failure: Failure;
  /** The id of the file or class that broke. */
  readonly scope?: string;
  /** It ended the run, so it also explains tests outside its scope. */
  readonly fatal: boolean;
}

/** Where a run that never finished had got to, as far as its progress tells. */
export interface Running {
  readonly test?: string;
  readonly file?: string;
}

/** `killed` is a SIGKILL from an unknown hand, and `silence` a log that just ends. */
export type StopKind = 'crash' | 'memory' | 'killed' | 'timeout' | 'silence';

/** The death of a process. */
export interface Stop {
  readonly kind: StopKind;
  readonly failure: Failure;
  /** `earlier` is before a runner's closing line, so something outlived it. */
  readonly when: 'midway' | 'at-exit' | 'earlier';
  readonly running?: Running;
}

/** What one log says, in whichever format. */
export interface Report {
  readonly cases: readonly Case[];
  readonly breakages: readonly Breakage[];
}

export const EMPTY_REPORT: Report = { cases: [], breakages: [] };

const SEVERITY: readonly TestStatus[] = ['missing', 'passed', 'skipped', 'error', 'failed'];

export function worseStatus(a: TestStatus, b: TestStatus): TestStatus {
  return SEVERITY.indexOf(b) > SEVERITY.indexOf(a) ? b : a;
}
