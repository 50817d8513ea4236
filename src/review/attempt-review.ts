import type { Attempt } from '../attempt/attempt';
import type { Changes } from '../model/file';
import type { InterfaceReview } from '../model/review';
import type { RevealedGold } from './attempt-gold';
import { inspect, type Inspected } from './inspection';
import { reviewInterfaces } from './interfaces';
import { type MarkedFile, markFiles } from './review';
import type { Trace } from './trace/trace';
import { threeWays, writtenTexts } from './versions';

export type AttemptReview =
  | ({ readonly kind: 'gold' } & Inspected)
  | { readonly kind: 'none'; readonly reason: string; readonly interfaces: readonly InterfaceReview[] };

/**
 * Sets an attempt's changes against gold, or against the statement's interfaces where there is no gold.
 * With a `trace` that has followed its steps, it also tells what was read and seen.
 */
export async function reviewAttempt(
  attempt: Attempt,
  gold: RevealedGold,
  changes: Changes,
  earlier: readonly MarkedFile[] = [],
  trace?: Trace,
): Promise<AttemptReview> {
  if (gold.kind === 'none') {
    return { ...gold, interfaces: await reviewInterfaces(gold.interfaces, writtenTexts(changes)) };
  }
  const base = await attempt.baseline.read([...gold.changes.keys(), ...changes.keys()]);
  const files = await markFiles(threeWays(base, gold.changes, changes), earlier);
  return { kind: 'gold', ...(await inspect(files, trace)) };
}
