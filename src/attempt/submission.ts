import type { Changes, FileEntry } from '../model/file';
import type { Warning } from '../model/job';
import type { Attempt } from './attempt';
import { readGivenPatch, readPatchFit } from './given-patch';
import { readManifest } from './mirror/manifest';
import { mirrorChanges } from './mirror/mirror';

export interface Submission {
  readonly patch: Buffer;
  readonly changes: Changes;
  /** Where the patch and the work container differ. */
  readonly warnings: readonly Warning[];
  /** The attempt began with a patch that did not apply as given, and has been repaired by us or by hand. */
  readonly isRepaired: boolean;
  /** `patch` is the one that the attempt was opened with, which did not apply, since no file has changed yet. */
  readonly isHeld: boolean;
}

/** As Git decides it. */
export function isBinary(entry: FileEntry | undefined): boolean {
  return entry?.content.subarray(0, 8000).includes(0) ?? false;
}

/** The mirror against the baseline. Sync first, so that it holds what was done in the container. */
export async function captureSubmission(attempt: Attempt): Promise<Submission> {
  const [changed, manifest] = await Promise.all([mirrorChanges(attempt), readManifest(attempt)]);
  const changes = new Map(changed);
  const warnings: Warning[] = [];
  const leaveOut = (path: string, reason: string): void => {
    changes.delete(path);
    warnings.push({ code: 'not-submitted', message: `${path} is not in the patch: ${reason}.` });
  };

  const unsubmitted = new Set(manifest?.unsubmitted);
  const originals = attempt.record.submitsBinaries
    ? undefined
    : await attempt.baseline.read([...changed.keys()]);
  for (const [path, entry] of changed) {
    if (unsubmitted.has(path)) leaveOut(path, 'the image has an untracked file of that name');
    else if (originals && (isBinary(entry) || isBinary(originals.get(path)))) {
      leaveOut(path, 'this benchmark submits no binary files');
    }
  }
  for (const [path, skipped] of manifest?.skipped ?? []) {
    if (changes.has(path)) {
      warnings.push({
        code: 'not-mirrored',
        message: `${path} is in the patch but not in the work container: ${skipped.reason}.`,
      });
    } else if (skipped.changed && !changed.has(path)) {
      leaveOut(path, `it changed in the container only, and ${skipped.reason}`);
    }
  }
  const state = (await readPatchFit(attempt))?.state;
  const isHeld = state === 'held' && changes.size === 0;
  if (isHeld)
    warnings.push({
      code: 'patch-held',
      message: 'The patch that this attempt was opened with is not applied, so no file has changed.',
    });
  const patch = await (isHeld ? readGivenPatch(attempt) : attempt.baseline.diff(changes));
  return { patch, changes, warnings, isRepaired: state !== undefined && !isHeld, isHeld };
}
