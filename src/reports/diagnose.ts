import type { Log, TestResult } from '../model/score';

/** The repository in the scoring container. Each call is slow, so callers batch. */
export interface SourceTree {
  /** Absolute, in the container. */
  readonly root: string;
  /** Paths, relative to the root, of the files with these base names. */
  find(fileNames: readonly string[]): Promise<string[]>;
  /** Takes paths relative to the root, or absolute. Absent files are left out. */
  read(paths: readonly string[]): Promise<Map<string, string>>;
}

export interface Diagnosis {
  readonly tests: TestResult[];
  /** The text of the files that locations and frames name. */
  readonly sources: Map<string, string>;
}

export const diagnose: (
  tests: readonly TestResult[],
  logs: readonly Log[],
  source: SourceTree,
) => Promise<Diagnosis> = (tests) => Promise.resolve({ tests: [...tests], sources: new Map() });
