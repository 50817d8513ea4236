import { existsSync } from 'node:fs';
import type { Attempt } from './attempt';
import { readManifest, writeManifest } from './mirror/manifest';
import { mirrorExists, revertMirror } from './mirror/mirror';
import type { Agreement } from './mirror/sync';
import { writeWorkspaceFile } from './workspace-file';

/** What a newly prepared container and a newly restored mirror both hold. */
export async function baselineAgreements(attempt: Attempt): Promise<Map<string, Agreement>> {
  return new Map([...(await attempt.baseline.versions())].map(([path, version]) => [path, { version }]));
}

/** Remakes a deleted mirror from the baseline, such that the next sync brings the container's changes into it. */
export async function restoreWorkspace(attempt: Attempt): Promise<void> {
  if (!(await mirrorExists(attempt))) {
    const manifest = await readManifest(attempt);
    if (manifest)
      await writeManifest(attempt, { ...manifest, agreements: await baselineAgreements(attempt) });
    await revertMirror(attempt);
  }
  if (!existsSync(attempt.paths.workspaceFile)) await writeWorkspaceFile(attempt);
}
