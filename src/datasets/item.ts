/** Where a value lies: in bytes of the decoded text, or in rows of a Parquet file. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export type Reading = { readonly value: unknown } | { readonly reason: string };

/** A value from a data file, or the reason why none could be read. */
export type Item = Reading & {
  /** Such as `line 3`. */
  readonly place: string;
  /** Set when the file is an object keyed by id. */
  readonly key?: string;
  /** Lets `itemAt` read a value again. */
  readonly span?: Span;
};
