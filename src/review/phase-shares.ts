import { type Phase, PHASES, type Step } from '../model/activity';
import { groupBy } from '../model/multimap';

/** Each phase's share of turns. A turn with several steps is shared among them. */
export function phaseShares(steps: readonly Step[]): { phase: Phase; share: number }[] {
  const turns = groupBy(steps, ({ turn }) => turn);
  const shares = new Map<Phase, number>();
  for (const turn of turns.values())
    for (const { phase } of turn) shares.set(phase, (shares.get(phase) ?? 0) + 1 / turn.length / turns.size);
  return PHASES.map((phase) => ({ phase, share: shares.get(phase) ?? 0 }));
}
