import { z } from 'zod';

/** The entries of a harness's `report.json`, each under the id of its task. Some copies hold one entry, with no id. */
export function reportEntries<Entry extends object>(
  json: unknown,
  entry: z.ZodType<Entry>,
): (Entry & { readonly task?: string })[] {
  const byTask = z.record(z.string(), entry).safeParse(json).data;
  if (byTask) return Object.entries(byTask).map(([task, each]) => ({ ...each, task }));
  const bare = entry.safeParse(json).data;
  return bare ? [bare] : [];
}
