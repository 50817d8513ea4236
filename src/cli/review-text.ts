import { groupBy } from '../model/multimap';
import type { FileReview, InterfaceReview, Review, Standing, Status } from '../model/review';
import type { Inspected } from '../review/inspection';
import { MEASURES, valueOf } from '../review/measures';
import type { MarkedFile } from '../review/review';
import {
  coveredLabel,
  isMiss,
  measureLabel,
  percent,
  publishedLabel,
  statusLabel,
  stepLabel,
} from '../review/wording';
import { plain, styled, table } from './reporter';

const COLOURS = {
  modified: 'green',
  read: 'yellow',
  seen: 'yellow',
  missed: 'red',
  extra: 'yellow',
} as const;
/** A longer name is not waited for by the column after it. */
const NAME_COLUMN = 60;

interface Entry extends Standing {
  readonly name: string;
}

export function describeStatuses({ files, review }: Inspected, resolved: boolean): string[] {
  const entries = files.flatMap((file) => entriesOf(file, resolved));
  const width = entries.reduce((most, { name }) => Math.min(Math.max(most, name.length), NAME_COLUMN), 0);
  const lines = entries.map((entry) => {
    const { status, name } = entry;
    const label = statusLabel(status, resolved).padEnd(resolved ? 14 : 9);
    const step = stepLabel(entry);
    const rest = step ? `${plain(name).padEnd(width)}  ${styled('dim', step)}` : plain(name);
    return styled(resolved && isMiss(status) ? 'dim' : COLOURS[status], label) + rest;
  });
  const counts = table([
    ['Gold files', countsOf(review.files, resolved)],
    ['Gold functions', countsOf(review.functions, resolved)],
  ]);
  return [...lines, '', ...counts];
}

/** A file, its functions, and the hunks left out of what was otherwise changed, unless it resolved without them. */
function entriesOf(file: MarkedFile, resolved: boolean): Entry[] {
  const named = (name: string, added: boolean): string => (added ? `${name} (new)` : name);
  const left = groupBy(
    file.hunks.filter(({ status }) => isMiss(status) && !resolved),
    (hunk) => hunk.function,
  );
  const hunksOf = (owner: Standing, name: string | undefined, indent: string): Entry[] =>
    (owner.status === 'modified' ? (left.get(name) ?? []) : []).map(({ status, step, base }) => {
      const lines = base.start === base.end ? `line ${base.start}` : `lines ${base.start}-${base.end}`;
      return { status, step, name: indent + lines };
    });
  return [
    { ...file, name: named(file.path, file.base === undefined) },
    ...(file.base === undefined ? [] : hunksOf(file, undefined, '  ')),
    ...file.functions.flatMap((mark) => [
      { ...mark, name: `  ${named(mark.name, mark.added)}` },
      ...(mark.added ? [] : hunksOf(mark, mark.name, '    ')),
    ]),
  ];
}

function countsOf(items: readonly FileReview[], resolved: boolean): string {
  const others = (resolved ? [] : (['read', 'seen', 'missed'] satisfies Status[])).flatMap((status) => {
    const count = items.filter((item) => item.status === status).length;
    return count > 0 ? [`${count} ${status}`] : [];
  });
  return [`${coveredLabel(items)} modified`, ...others].join(', ');
}

export function describeMeasures({ metrics, metricsIncludingAdded }: Review): string[] {
  const rows = MEASURES.filter(({ activity }) => metrics[activity]).map((measure) => [
    measureLabel(measure),
    percent(valueOf(metricsIncludingAdded, measure)),
    percent(valueOf(metrics, measure)),
    publishedLabel(measure),
  ]);
  const [heading = '', ...lines] = table([
    ['Source only', 'All', 'Without new', "LoLBench's agents"],
    ...rows,
  ]);
  return [styled('dim', heading), ...lines];
}

export function describeInterfaces(interfaces: readonly InterfaceReview[]): string[] {
  return table(
    interfaces.map(({ name, location }) =>
      location ? ['defined', name, `${location.path}:${location.line}`] : ['missing', name, ''],
    ),
  );
}
