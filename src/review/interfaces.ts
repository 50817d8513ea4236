import { setImmediate } from 'node:timers/promises';
import type { InterfaceReview } from '../model/review';
import type { RequiredInterface } from '../model/task';
import { definitionsIn } from '../symbols/functions';
import { isSourceFile } from './source';

/** Where each of a statement's interfaces is defined, if it is. A definition in a test does not count. */
export async function reviewInterfaces(
  required: readonly RequiredInterface[],
  files: ReadonlyMap<string, string>,
): Promise<InterfaceReview[]> {
  const bareNames = required.map(({ name }) => name.slice(name.lastIndexOf('.') + 1));
  const locations = new Map<string, InterfaceReview['location']>();
  // The nearest to the root comes first, ahead of any copy that a build has made.
  for (const [path, text] of [...files].sort(([a], [b]) => a.split('/').length - b.split('/').length)) {
    if (!bareNames.some((name) => text.includes(name)) || !isSourceFile(path)) continue;
    await setImmediate();
    for (const definition of (await definitionsIn(path, text)) ?? []) {
      if (!locations.has(keyOf(definition)))
        locations.set(keyOf(definition), { path, line: definition.nameLine });
    }
  }
  return required.map((item) => {
    const location = locations.get(keyOf(item));
    return location ? { ...item, location } : item;
  });
}

function keyOf({ kind, name }: RequiredInterface): string {
  return `${kind} ${name}`;
}
