import { linesOf } from './python-text';

/** One thing that the harness concludes from a log. A later result replaces an earlier one of its name. */
export interface Result {
  /** What the harness calls the test, which may be cut short. */
  readonly name: string;
  /** Such as `PASSED`. The pytest parsers also let through any word that starts or ends like a status. */
  readonly status: string;
  /** What the runner calls the test, where that can be more than `name`. */
  readonly id?: string;
}

export interface Reading {
  readonly results: readonly Result[];
  /** The first line at which the official parser raises an exception, and so grades nothing. */
  readonly fatalLine?: string;
}

/** Takes text whose only line ending is LF. */
export type Parser = (log: string) => Reading;

export function passes(status: string): boolean {
  return status === 'PASSED' || status === 'XFAIL';
}

export function fails(status: string): boolean {
  return status === 'FAILED' || status === 'ERROR';
}

/** For a format in which each line stands alone. */
export function byLine(read: (line: string) => Result | undefined): Parser {
  return (log) => ({ results: linesOf(log).flatMap((line) => read(line) ?? []) });
}
