import { readFile, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { variantsOf } from '../benchmarks/variants';
import type { Variant } from '../model/hint';
import { parseJson } from '../model/json';
import type { Task } from '../model/task';

const SETTINGS: Readonly<Record<Variant, string>> = {
  'white-box': 'white_box',
  'no-interface': 'without_interface_descriptions',
};
const INSIDE_RUN = /[\\/](run|eval)_outputs([\\/].*)?$/;

/**
 * The variants in which a run of `fb infer` posed a task. `path` is its folder or a part of it.
 * As in the harness, metadata that cannot be read means none.
 */
export async function runVariants(path: string | undefined, task: Task): Promise<Variant[]> {
  const offered = variantsOf(task);
  if (path === undefined || offered.length === 0) return [];
  const run = resolve(path).replace(INSIDE_RUN, '');
  const text = await stat(run)
    .then((found) => readFile(join(found.isDirectory() ? run : dirname(run), 'run_metadata.json'), 'utf8'))
    .catch(() => undefined);
  const metadata: Record<string, unknown> = { ...(parseJson(text) as object) };
  return offered.filter((variant) => metadata[SETTINGS[variant]] === true);
}
