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
}
