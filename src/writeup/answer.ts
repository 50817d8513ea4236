// The top of a report: the verdict, and what was missed.
import type { Unit } from '../explain/explanation';
import { unitLabel } from '../explain/wording';
import { describeMisfit } from '../model/misfit';
import type { Standing, Status } from '../model/review';
import { type Score, verdictLabel } from '../model/score';
import type { MarkedFile } from '../review/review';
import { coveredLabel, hasMiss, isMiss, statusLabel, stepLabel } from '../review/wording';
import {
  type Block,
  code,
  type Document,
  faint,
  leftOut,
  type Line,
  listing,
  paragraph,
  type Section,
  strong,
  tag,
  type Tone,
  withNames,
} from './document';
import type { Facts } from './facts';

const MOST_ROWS = 300;
const MOST_UNITS = 20;
const DIFF_LINES = 300;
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

/** Its steps and its score need not be known. */
export function isResolved({ verdict, explanation }: Facts): boolean {
  return verdict?.resolved ?? explanation?.outcome === 'resolved';
}

export function answerOf(facts: Facts): Document['answer'] {
  const { verdict, latest } = facts;
  const stale =
    latest && !verdict
      ? [paragraph(`The files have changed since their last score: ${verdictLabel(latest)}.`)]
      : [];
  return {
    heading: verdict ? verdictLabel(verdict) : latest ? 'Not scored as it stands' : 'Not scored',
    tone: verdict ? (verdict.resolved ? 'good' : 'bad') : 'neutral',
    blocks: [...stale, ...explained(facts), ...summarised(facts), ...(verdict ? caveatsOf(verdict) : [])],
  };
}

function explained({ explanation }: Facts): Block[] {
  if (!explanation || explanation.outcome === 'resolved') return [];
  const { summary, needed, harmful, patch } = explanation;
  const item =
    (role: string, whose: string) =>
    (unit: Unit): Line => [
      tag(role, 'bad'),
      ...withNames(` ${whose} ${unitLabel(unit)} `),
      faint([unit.path, unit.line].filter(Boolean).join(':')),
    ];
  const items = [...needed.map(item('needed', "gold's")), ...harmful.map(item('at fault', 'your'))];
  const change: Block[] = [
    { kind: 'list', items: items.slice(0, MOST_UNITS) },
    ...leftOut(items.length, MOST_UNITS, 'benchside explain --json has them'),
    listing(patch, DIFF_LINES, true),
  ];
  const entry: Block = {
    kind: 'entry',
    title: ['The change that makes it resolve'],
    blocks: change,
    isFolded: true,
  };
  return [paragraph(...withNames(summary)), ...(items.length > 0 ? [entry] : [])];
}

function summarised(facts: Facts): Block[] {
  const { result } = facts;
  if (result.kind === 'none') return [paragraph(result.reason)];
  const { files, functions } = result.review;
  const ofFunctions = functions.some(({ status }) => status !== 'extra')
    ? ` and ${coveredLabel(functions)} of its functions`
    : '';
  const overlap = `The patch changes ${coveredLabel(files)} of gold's files${ofFunctions}.`;
  const isDifferent = isResolved(facts) && result.files.some(hasMiss);
  return [
    isDifferent
      ? paragraph('It is ', strong('a different fix'), ` from gold. ${overlap}`)
      : paragraph(overlap),
  ];
}

function caveatsOf({ goldRevealed, testsShown, warnings, misfits = [] }: Score): Block[] {
  const caveats = [
    ...(goldRevealed ? ['Gold had been revealed before this score.'] : []),
    ...(testsShown ? ['The hidden tests had been shown before this score.'] : []),
    ...warnings.map(({ message }) => message),
  ];
  return [
    ...caveats.map((caveat) => paragraph(faint(caveat))),
    ...(misfits.length > 0 ? [listing(misfits.flatMap(describeMisfit).join('\n'), DIFF_LINES)] : []),
  ];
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
      return { ...hunk, what: hunk.function ? [`${lines}, in `, code(hunk.function)] : [lines] };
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
