// What the benchmarks that publish their tasks as rows have in common.
import { z } from 'zod';
import type { Row } from '../model/task';

export const optionalText = z
  .string()
  .nullish()
  .transform((text) => text ?? '');

/** Throws what `malformed` makes of the row's id and of a phrase for each column that does not fit. */
export function readColumns<Columns>(
  row: Row,
  columns: z.ZodType<Columns>,
  malformed: (task: string, problems: readonly string[]) => Error,
): Columns {
  const { data, error } = columns.safeParse(row);
  if (!error) return data;
  const problems = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw malformed(typeof row.instance_id === 'string' ? row.instance_id : 'with no id', problems);
}
