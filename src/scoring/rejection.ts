import { posix } from 'node:path';
import type { Verified } from '../benchmarks/benchmark';
import type { Job } from '../model/job';
import type { Misfit } from '../model/misfit';
import { diffFiles } from '../patch/diff';
import { type Fit, fitPatch, pathsNeeded } from '../patch/fit';
import { explainRejection } from '../patch/misfits';
import { readFiles } from '../sandbox/files';

/** What fits of a patch that does not apply. */
export interface Repair extends Pick<Fit, 'repairs' | 'misfits'> {
  readonly patch: Buffer;
}

export interface Rejected {
  readonly misfits: readonly Misfit[];
  /** Undefined when nothing fits. */
  readonly repair?: Repair;
}

/** Sets a patch against the files of the container that rejected it. */
export async function studyRejection(
  patch: Buffer,
  { sandbox, root }: NonNullable<Verified['site']>,
  { signal }: Job,
): Promise<Rejected> {
  const paths = pathsNeeded(patch);
  const absolute = (path: string): string => posix.join(root, path);
  const found = await readFiles(sandbox, paths.map(absolute), signal);
  const base = new Map(
    paths.flatMap((path) => {
      const file = found.get(absolute(path));
      return file ? [[path, file] as const] : [];
    }),
  );
  const { changes, ...repair } = await fitPatch(patch, base, { signal });
  const repaired = await diffFiles(base, changes);
  const misfits = await explainRejection(patch, base, { signal });
  // With no misfit, the harness rejected it for a reason that these files do not show.
  const helps = repaired.length > 0 && misfits.length > 0;
  return { misfits, repair: helps ? { ...repair, patch: repaired } : undefined };
}
