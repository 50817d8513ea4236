import type { Row } from '../model/task';

/** A value from a data file, or the reason why none could be read. `place` is such as `line 3`.
 * `key` is set when the file is an object keyed by id. */
export type Item = { readonly place: string; readonly key?: string } & (
  { readonly value: unknown } | { readonly reason: string }
);

export function isRow(value: unknown): value is Row {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
