import type { TestGroup } from './score';

/** Which lines of one file ran. Lines count from 1, in ascending order. */
export interface FileLines {
  /** Relative to the repository. */
  readonly path: string;
  /** Every line that could run. */
  readonly executable: readonly number[];
  /** Those that did, in a test or outside one, as on import. */
  readonly executed: readonly number[];
  /** By the test's id, as the task spells it. Absent where the report does not tell tests apart. */
  readonly byTest?: ReadonlyMap<string, readonly number[]>;
  /** For each group of which a test was run. */
  readonly byGroup?: Readonly<Partial<Record<TestGroup, readonly number[]>>>;
  /** A statement of several lines is known by its first, under which this has its last. */
  readonly lastLines?: ReadonlyMap<number, number>;
}

/** Whose changes the tests run on. */
export type Subject = 'attempt' | 'gold';

export interface CoveredFile extends FileLines {
  /** The executable lines that the subject adds or changes. */
  readonly added: readonly number[];
}

export interface LineCoverage {
  readonly on: Subject;
  /** `coverage.py`, or the format of the task's own reports. */
  readonly tool: string;
  /** Only some of the task's tests were run. */
  readonly isPartial: boolean;
  readonly files: readonly CoveredFile[];
  /** Source files that the tool says nothing of. Their lines are in no count. */
  readonly unmeasured: readonly string[];
}

/** How many added lines ran. A group's count is absent if none of its tests was run. */
export interface Reach extends Readonly<Partial<Record<TestGroup, number>>> {
  readonly added: number;
  readonly reached: number;
  /** Those that ran in no test, as on import. Absent where the tool does not tell tests apart. */
  readonly outsideTests?: number;
}

/** The lines of all these lists, each once. */
export function unionOf(lists: Iterable<Iterable<number>>): number[] {
  const lines = new Set<number>();
  for (const list of lists) for (const line of list) lines.add(line);
  return [...lines].sort((a, b) => a - b);
}
