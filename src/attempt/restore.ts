import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Attempt } from './attempt';
import { readManifest, writeManifest } from './mirror/manifest';
import { isMirrorWhole, markMirrorWhole, mirrorChanges, mirrorSide, overwriteMirror } from './mirror/mirror';
import { writeWorkspaceFile } from './workspace-file';

/**
 * Puts back from the baseline what a deleted mirror lacks, such that the next sync brings the container's changes
 * into it. Files that are there stay. The caller holds the attempt's lock.
 */
export async function restoreWorkspace(attempt: Attempt): Promise<void> {
  if (!isMirrorWhole(attempt)) {
    const baseline = await attempt.baseline.versions();
    const manifest = await readManifest(attempt);
    const agreements = new Map([...baseline].map(([path, version]) => [path, { version }]));
    if (manifest) await writeManifest(attempt, { ...manifest, agreements });

    await mkdir(attempt.folder, { recursive: true });
    const originals = await attempt.baseline.read([...baseline.keys()]);
    await mirrorSide(attempt, agreements).write(
      [...originals].map(([path, entry]) => ({ path, entry, expected: undefined })),
    );
    if (!existsSync(join(attempt.folder, '.git'))) await attempt.baseline.cloneInto(attempt.folder);
    await markMirrorWhole(attempt);
  }
  if (!existsSync(attempt.paths.workspaceFile)) await writeWorkspaceFile(attempt);
}

/** Puts the mirror back to the baseline. Ignored files stay, and its Git repository is moved to `keptGit`. */
export async function revertMirror(attempt: Attempt, keptGit: string): Promise<void> {
  // Reverting a .gitignore can uncover more.
  for (let hasReverted = true; hasReverted;) {
    const paths = [...(await mirrorChanges(attempt)).keys()];
    const originals = await attempt.baseline.read(paths);
    const refusals = await overwriteMirror(
      attempt,
      new Map(paths.map((path) => [path, originals.get(path)])),
    );
    hasReverted = refusals.size < paths.length;
  }
  await mkdir(dirname(keptGit), { recursive: true });
  await rename(join(attempt.folder, '.git'), keptGit);
  await attempt.baseline.cloneInto(attempt.folder);
  await markMirrorWhole(attempt);
}
