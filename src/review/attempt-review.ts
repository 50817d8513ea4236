import type { Attempt } from '../attempt/attempt';
import type { Changes } from '../model/file';
import type { InterfaceReview, Review } from '../model/review';
import type { RevealedGold } from './attempt-gold';
import { reviewInterfaces } from './interfaces';
import { type MarkedFile, markFiles, summarise } from './review';
import { threeWays, writtenTexts } from './versions';

export type AttemptReview =
  | { readonly kind: 'gold'; readonly review: Review; readonly files: readonly MarkedFile[] }
  | { readonly kind: 'none'; readonly reason: string; readonly interfaces: readonly InterfaceReview[] };

/** Sets an attempt's changes against gold, or against the statement's interfaces where there is no gold. */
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
  const files = await markFiles(threeWays(base, gold.changes, changes), earlier);
  return { kind: 'gold', review: summarise(files), files };
}
