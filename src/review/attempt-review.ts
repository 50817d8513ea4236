import type { Attempt } from '../attempt/attempt';
import type { Changes } from '../attempt/baseline';
import type { FileVersions, InterfaceReview, Review } from '../model/review';
import type { RevealedGold } from './attempt-gold';
import { reviewInterfaces } from './interfaces';
import { reviewFiles } from './review';
import { threeWays, writtenTexts } from './versions';

export type AttemptReview =
  | { readonly kind: 'gold'; readonly review: Review; readonly files: readonly FileVersions[] }
  | { readonly kind: 'none'; readonly reason: string; readonly interfaces: readonly InterfaceReview[] };

/** Sets an attempt's changes against gold, or against the statement's interfaces where there is no gold. */
export async function reviewAttempt(
  attempt: Attempt,
  gold: RevealedGold,
  changes: Changes,
): Promise<AttemptReview> {
  if (gold.kind === 'none') {
    return { ...gold, interfaces: await reviewInterfaces(gold.interfaces, writtenTexts(changes)) };
  }
  const base = await attempt.baseline.read([...gold.changes.keys(), ...changes.keys()]);
  const files = threeWays(base, gold.changes, changes);
  return { kind: 'gold', review: await reviewFiles(files), files };
}
