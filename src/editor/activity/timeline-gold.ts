import { recallCurve } from '../../review/measures';
import { isMiss } from '../../review/wording';
import type { Coverage } from '../gold/coverage';
import type { GoldMark, Rises, TimelineGold } from './timeline-messages';

/** What the timeline shows of gold, which is nothing while it is hidden. */
export function goldUpdate(coverage: Coverage): TimelineGold {
  const { view, activity } = coverage;
  if (view?.kind !== 'gold') return { type: 'gold', state: view ? 'none' : 'hidden', marks: [], recall: [] };
  const curve = recallCurve(view.files, activity.steps.length, 'all');
  const recall = (
    [
      ['files', curve.file],
      ['functions', curve.function],
    ] as const
  ).flatMap(([unit, shares]) => (shares ? [{ unit, rises: risesOf(shares) }] : []));
  return { type: 'gold', state: 'shown', marks: marksOf(coverage), recall };
}

function risesOf(shares: readonly number[]): Rises {
  return shares.flatMap((share, index) =>
    share > (shares[index - 1] ?? 0) ? [[index + 1, share] as const] : [],
  );
}

function marksOf({ files, isResolved, activity: { steps, trace } }: Coverage): GoldMark[] {
  const firstEdits = new Map<string | undefined, number>();
  steps.forEach(({ edits }, index) => {
    for (const path of edits.map((edit) => trace.resolve(edit.path)))
      if (!firstEdits.has(path)) firstEdits.set(path, index + 1);
  });
  return files.flatMap(({ path, status }) => {
    if (status === 'extra') return [];
    const { seenAt = Infinity, readAt = Infinity } = trace.noticeOf(path);
    const editedAt = firstEdits.get(path) ?? Infinity;
    const isMissed = isMiss(status) && !isResolved;
    // Each is news only if it comes before the next.
    const firsts = [
      ['seen', seenAt, readAt],
      ['read', readAt, editedAt],
      ['edited', editedAt, Infinity],
    ] as const;
    return firsts.flatMap(([kind, step, next]) => (step < next ? [{ step, kind, path, isMissed }] : []));
  });
}
