import type { Baseline } from '../attempt/baseline';
import { type Side, type Version, versionOf, type Write } from '../attempt/mirror/side';
import type { Changes } from '../model/file';

/** `unknown` marks a file whose writing may have been cut off. */
type Held = Version | 'deleted' | 'unknown';

/** Where a container's files differ from the baseline. */
export type Overlay = Readonly<[path: string, held: Held][]>;

export function overlayOf(changes: Changes): Overlay {
  return [...changes].map(([path, entry]) => [path, versionOf(entry) ?? 'deleted']);
}

/** The writes that take a container from one overlay to the files wanted, deletions first. */
export async function writesFor(
  held: Overlay,
  wanted: Changes,
  baseline: Pick<Baseline, 'read' | 'versions'>,
): Promise<Write[]> {
  const before = new Map(held);
  const reverted = [...before.keys()].filter((path) => !wanted.has(path));
  const [versions, originals] = await Promise.all([baseline.versions(), baseline.read(reverted)]);
  const targets = [...wanted, ...reverted.map((path) => [path, originals.get(path)] as const)];
  const writes = targets.flatMap(([path, entry]): Write[] => {
    const there = before.get(path) ?? versions.get(path) ?? 'deleted';
    if (there === (versionOf(entry) ?? 'deleted')) return [];
    return [{ path, entry, expected: there === 'deleted' || there === 'unknown' ? undefined : there }];
  });
  return [...writes.filter(({ entry }) => !entry), ...writes.filter(({ entry }) => entry)];
}

/** Writes over whatever a build or a test has made of the files. Returns the paths that it could not write. */
export async function overwrite(side: Side, writes: readonly Write[]): Promise<string[]> {
  const refusals = await side.write(writes);
  const refused = writes.filter(({ path }) => refusals.has(path));
  const found = await side.read(refused.map(({ path }) => path));
  const again = refused.map((write) => ({ ...write, expected: versionOf(found.get(write.path)) }));
  return [...(await side.write(again)).keys()];
}
