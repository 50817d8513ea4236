import { setImmediate } from 'node:timers/promises';
import type { Attempt } from '../attempt/attempt';
import type { Changes } from '../attempt/baseline';
import type { FileVersions, InterfaceReview, Review, Status } from '../model/review';
import type { RevealedGold } from './attempt-gold';
import { reviewInterfaces } from './interfaces';
import { type FileMarks, markFile } from './marks';
import { reviewFiles } from './review';
import { threeWays, writtenTexts } from './versions';

export interface MarkedFile extends FileVersions, FileMarks {
  readonly status: Status;
}

export type AttemptReview =
  | { readonly kind: 'gold'; readonly review: Review; readonly files: readonly MarkedFile[] }
  | { readonly kind: 'none'; readonly reason: string; readonly interfaces: readonly InterfaceReview[] };

/**
 * Sets an attempt's changes against gold, or against the statement's interfaces where there is no gold.
 * Files of an `earlier` review that the attempt has not changed since are not parsed again.
 */
export async function reviewAttempt(
  attempt: Attempt,
  gold: RevealedGold,
  changes: Changes,
  earlier: readonly MarkedFile[] = [],
): Promise<AttemptReview> {
  if (gold.kind === 'none') {
    return { ...gold, interfaces: await reviewInterfaces(gold.interfaces, writtenTexts(changes)) };
  }
  const base = await attempt.baseline.read([...gold.changes.keys(), ...changes.keys()]);
  const known = new Map(earlier.map((file) => [file.path, file]));
  const files: MarkedFile[] = [];
  for (const versions of threeWays(base, gold.changes, changes)) {
    await setImmediate();
    const before = known.get(versions.path);
    const { status, functions, hunks } =
      before && before.attempt === versions.attempt ? before : await markFile(versions);
    if (status) files.push({ ...versions, status, functions, hunks });
  }
  return { kind: 'gold', review: await reviewFiles(files), files };
}
