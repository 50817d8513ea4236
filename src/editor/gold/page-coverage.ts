// What the task page says of the attempt against gold.
import type { Explanation } from '../../explain/explanation';
import type { FileReview, InterfaceReview, Review, Standing } from '../../model/review';
import { counted } from '../../model/text';
import { MEASURES, valueOf } from '../../review/measures';
import type { MarkedFile } from '../../review/review';
import { hasMiss, isMiss, measureLabel, percent, publishedLabel, stepLabel } from '../../review/wording';
import type { PageCoverage, PageMeasure, PageMiss } from '../page-messages';
import type { Coverage } from './coverage';
import { SYMBOLS } from './icons';

export function coverageOf(coverage: Coverage, explanation?: Explanation): PageCoverage | undefined {
  const { view } = coverage;
  if (!view) return undefined;
  if (view.kind === 'none') return interfacesOf(view.reason, view.interfaces);

  const meter = (label: string, items: readonly FileReview[]): PageCoverage['meters'][number] => ({
    label,
    done: items.filter(({ status }) => status === 'modified').length,
    total: items.filter(({ status }) => status !== 'extra').length,
    detail: 'changed',
  });
  const misses = coverage.filesByUrgency.filter(hasMiss).map((file) => missOf(file, coverage, explanation));
  return {
    ...headlineOf(view.review, coverage.isResolved),
    canCompare: true,
    misses: neededFirst(misses),
    meters: [meter('Files', view.review.files), meter('Functions', view.review.functions)],
    measures: measuresOf(view.review),
  };
}

function interfacesOf(note: string, interfaces: readonly InterfaceReview[]): PageCoverage {
  const missing = interfaces.filter(({ location }) => !location);
  const total = interfaces.length;
  const { badge } = SYMBOLS.missed;
  return {
    headline: total > 0 ? `${total - missing.length} of ${counted(total, 'interface')} defined` : 'No gold',
    tone: 'different',
    note,
    canCompare: false,
    misses: missing.map(({ name }) => ({ badge, label: name, status: 'not defined yet', inside: [] })),
    meters: [],
    measures: [],
  };
}

function headlineOf(review: Review, isResolved: boolean): Pick<PageCoverage, 'headline' | 'tone' | 'note'> {
  const share = (items: readonly Standing[], noun: string): string | false => {
    const gold = items.filter(({ status }) => status !== 'extra');
    const left = gold.filter(({ status }) => isMiss(status)).length;
    return left > 0 && `${left} of ${counted(gold.length, noun)}`;
  };
  const named = [share(review.files, 'file'), share(review.functions, 'function')].filter(Boolean);
  const left = named.join(' and ') || share(review.hunks, 'hunk');
  if (!left) {
    const note = isResolved ? '' : 'That says where it worked, and not that it is right.';
    return { headline: 'It changes all that gold changes', tone: 'modified', note };
  }
  return isResolved
    ? { headline: 'A different fix', tone: 'different', note: 'It resolves without these changes of gold:' }
    : { headline: `Missed ${left}`, tone: 'missed', note: '' };
}

function missOf(file: MarkedFile, coverage: Coverage, explanation?: Explanation): PageMiss {
  const { path } = file;
  const needed = explanation?.needed.filter((unit) => unit.path === path) ?? [];
  const functions = file.functions
    .filter(({ status }) => isMiss(status))
    .map((mark) => ({
      ...standingOf(mark, mark.added, coverage),
      label: mark.name,
      path,
      line: mark.range.start,
      isNeeded: needed.some(
        ({ kind, name }) => kind === 'file' || mark.name === name || mark.name.startsWith(`${name}.`),
      ),
      inside: [],
    }));
  const hunks = file.hunks.filter(({ status }) => isMiss(status));
  const partly = {
    badge: '◐',
    status: `changed, ${counted(hunks.length, 'hunk')} ${coverage.isResolved ? 'apart' : 'left'}`,
  };
  const standing = isMiss(file.status) ? standingOf(file, file.base === undefined, coverage) : partly;
  return {
    ...standing,
    ...(file.status === 'read' && !coverage.isResolved && { status: `${standing.status}, not changed` }),
    label: path,
    path,
    line: hunks[0]?.range.start,
    isNeeded: needed.length > 0 && !functions.some(({ isNeeded }) => isNeeded),
    inside: neededFirst(functions),
  };
}

function standingOf(
  { status, step }: Standing,
  isAdded: boolean,
  coverage: Coverage,
): Pick<PageMiss, 'badge' | 'status' | 'step'> {
  const { badge } = coverage.symbol(status);
  if (coverage.isResolved) return { badge, status: '' };
  if (step)
    return { badge, step, status: `${status === 'seen' ? 'only ' : ''}${stepLabel({ status, step })}` };
  // A person has other ways to read than those that are recorded.
  const isWhole = coverage.activity.known?.source === 'imported';
  return { badge, status: isAdded ? 'not added' : isWhole ? 'never read' : 'missed' };
}

function neededFirst(misses: readonly PageMiss[]): PageMiss[] {
  const rank = ({ isNeeded, inside }: PageMiss): number => Number(!isNeeded && !inside[0]?.isNeeded);
  return misses.toSorted((a, b) => rank(a) - rank(b));
}

function measuresOf({ metrics, metricsIncludingAdded }: Review): PageMeasure[] {
  return MEASURES.map((measure) => {
    const [group = '', unit = ''] = measureLabel(measure).split(', ');
    const share = valueOf(metrics, measure);
    return {
      group,
      unit,
      includingAdded: percent(valueOf(metricsIncludingAdded, measure)),
      value: percent(share),
      share,
      published: publishedLabel(measure),
      range: measure.published,
    };
  });
}
