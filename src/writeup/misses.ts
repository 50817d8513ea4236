import type { Standing, Status } from '../model/review';
import { clip } from '../model/text';
import type { MarkedFile } from '../review/review';
import { isMiss, statusLabel, stepLabel } from '../review/wording';
import { isResolved } from './answer';
import {
  type Block,
  code,
  faint,
  leftOut,
  type Line,
  paragraph,
  type Section,
  tag,
  type Tone,
} from './document';
import type { Facts } from './facts';

const MOST_ROWS = 300;
const GIST_CHARS = 50;
const TONES: Record<Status, Tone> = {
  modified: 'good',
  read: 'warn',
  seen: 'warn',
  missed: 'bad',
  extra: 'neutral',
};
const LEGEND =
  'Each is a place that gold changes and the patch does not. Read: the solver was shown it. Seen: it came up only in a search or a listing. Missed: no known step came near it.';

interface Item extends Standing {
  readonly path: string;
  readonly what: Line;
}

export function missesOf(facts: Facts): Section {
  const { result } = facts;
  if (result.kind === 'none') {
    const rows = result.interfaces.map(({ name, location }) => [
      [location ? tag('defined', 'good') : tag('missing', 'bad')],
      [code(name)],
      location ? [code(`${location.path}:${location.line}`)] : [],
    ]);
    const blocks: Block[] =
      rows.length > 0 ? [{ kind: 'table', head: ['Status', 'Name', 'Where'], rows }] : [];
    return { heading: 'Interfaces that the task asks for', blocks };
  }
  const resolved = isResolved(facts);
  const items = result.files.flatMap(itemsOf);
  const misses = items.filter(({ status }) => isMiss(status));
  const changed = items.filter(({ status }) => !isMiss(status));
  const legend = resolved ? 'Gold also changes these. The patch resolves without that.' : LEGEND;
  const rest: Block = {
    kind: 'entry',
    title: ['What the patch changes'],
    blocks: tableOf(changed, resolved),
    isFolded: true,
  };
  return {
    heading: resolved ? 'Beside gold' : 'What was missed',
    blocks: [
      ...(misses.length > 0
        ? [...tableOf(misses, resolved), paragraph(faint(legend))]
        : [paragraph('The patch changes every place that gold does.')]),
      ...(changed.length > 0 ? [rest] : []),
    ],
  };
}

/** A file's functions, and the hunks that those do not stand for. With neither, the file itself. */
function itemsOf({ path, base, status, step, functions, hunks }: MarkedFile): Item[] {
  const touched = new Set(
    functions.filter((mark) => !isMiss(mark.status) && !mark.added).map(({ name }) => name),
  );
  const loose = hunks.filter((hunk) =>
    hunk.function === undefined ? base !== undefined : isMiss(hunk.status) && touched.has(hunk.function),
  );
  const items = [
    ...functions.map((mark) => ({
      ...mark,
      what: [code(mark.name), ...(mark.added ? [faint(' new')] : [])],
    })),
    ...loose.map((hunk) => {
      const { start, end } = hunk.range;
      const lines = hunk.insertion
        ? `after line ${start}`
        : start === end
          ? `line ${start}`
          : `lines ${start}–${end}`;
      const changes = hunk.diff.split('\n').filter((line) => /\w/.test(line));
      const gist = (changes.find((line) => line.startsWith('+')) ?? changes[0])?.replace(/^(.)\s*/, '$1 ');
      const place = faint(` ${lines}${hunk.function ? `, in ${hunk.function}` : ''}`);
      return { ...hunk, what: [...(gist ? [code(clip(gist, GIST_CHARS))] : []), place] };
    }),
  ].sort((a, b) => a.range.start - b.range.start);
  return items.length > 0
    ? items.map((item) => ({ ...item, path }))
    : [{ path, status, step, what: [base === undefined ? 'the file, which is new' : 'the file'] }];
}

function tableOf(items: readonly Item[], resolved: boolean): Block[] {
  const hasSteps = items.some(({ step }) => step !== undefined);
  const rows = items
    .slice(0, MOST_ROWS)
    .map((item) => [
      [
        tag(
          statusLabel(item.status, resolved),
          resolved && isMiss(item.status) ? 'neutral' : TONES[item.status],
        ),
      ],
      [code(item.path)],
      item.what,
      ...(hasSteps ? [[stepLabel(item)]] : []),
    ]);
  return [
    { kind: 'table', head: ['Status', 'File', 'Place', ...(hasSteps ? ['Step'] : [])], rows },
    ...leftOut(items.length, MOST_ROWS, 'benchside review lists them all'),
  ];
}
