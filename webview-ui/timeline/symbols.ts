import type { GoldMark } from '../../src/editor/activity/timeline-messages';

/** Those of the Explorer's badges. */
export const MARK_SYMBOLS: Record<GoldMark['kind'], string> = { seen: '◎', read: '◉', edited: '✓' };

export function markLabel({ kind, path, isMissed }: GoldMark): string {
  return `${path} is first ${kind}. Gold changes it${isMissed ? ', and the attempt does not' : ''}.`;
}

export function percent(share: number): string {
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`;
}
