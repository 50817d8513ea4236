import type { LineCoverage, Reach, Subject } from '../model/line-coverage';
import { listed } from '../model/text';
import { gapsOf, reachOf } from './reach';

const OWNERS: Record<Subject, string> = { attempt: "the attempt's", gold: "gold's" };
const PARTS = { failToPass: 'F2P', passToPass: 'P2P', outsideTests: 'outside tests' } as const;
const GAPS_SHOWN = 10;

/** Such as `The tests reach 5 of gold's 6 added lines (83%)`. */
export function headline({ on, isPartial, files }: LineCoverage): string {
  const { added, reached } = reachOf(files);
  if (added === 0) return `${on === 'gold' ? 'Gold' : 'The attempt'} adds no line that was measured`;
  const lines = `${OWNERS[on]} ${added} added line${added === 1 ? '' : 's'}`;
  return `The ${isPartial ? 'chosen ' : ''}tests reach ${reached} of ${lines} (${percent(reached, added)})`;
}

/** Such as `F2P 4 (67%) · P2P 2 (33%) · outside tests 1 (17%)`. */
export function partsLabel(reach: Reach, { withShares = true } = {}): string {
  const parts = Object.entries(PARTS).flatMap(([key, name]) => {
    const count = reach[key as keyof typeof PARTS];
    if (count === undefined || (key === 'outsideTests' && count === 0)) return [];
    return `${name} ${count}${withShares ? ` (${percent(count, reach.added)})` : ''}`;
  });
  return reach.added === 0 ? '' : parts.join(' · ');
}

/** Such as `5/6 (83%) · F2P 4 · P2P 2`. */
export function reachLabel(reach: Reach): string {
  const { added, reached } = reach;
  if (added === 0) return 'no added line';
  const share = `${reached}/${added} (${percent(reached, added)})`;
  return [share, partsLabel(reach, { withShares: false })].filter(Boolean).join(' · ');
}

export function spanLabel({ start, end }: { readonly start: number; readonly end: number }): string {
  return start === end ? String(start) : `${start}–${end}`;
}

/** The headline, and then all the rest as plain text. */
export function coverageLines(coverage: LineCoverage): string[] {
  const { files, unmeasured, tool } = coverage;
  const rows = files.flatMap((file) => {
    const gaps = gapsOf(file).map(spanLabel);
    const whole = `whole file ${file.executed.length}/${file.executable.length}`;
    return [
      `  ${file.path}: ${reachLabel(reachOf([file]))} · ${whole}`,
      gaps.length > 0 ? `    not reached: ${listed(gaps, { most: GAPS_SHOWN })}` : '',
    ];
  });
  const rest =
    unmeasured.length > 0 ? `Not measured by ${tool}: ${listed(unmeasured, { most: GAPS_SHOWN })}` : '';
  return [headline(coverage), partsLabel(reachOf(files)), ...rows, rest].filter(Boolean);
}

/** Only none is 0%, and only all is 100%. */
function percent(count: number, total: number): string {
  const rounded = Math.round((100 * count) / total);
  return `${count === 0 || count === total ? rounded : Math.min(Math.max(rounded, 1), 99)}%`;
}
