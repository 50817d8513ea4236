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

/** The lines of all these lists, each once. */
export function unionOf(lists: Iterable<Iterable<number>>): number[] {
  const lines = new Set<number>();
  for (const list of lists) for (const line of list) lines.add(line);
  return [...lines].sort((a, b) => a - b);
}
