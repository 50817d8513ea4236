// The top of a report: the verdict, and the reason for it.
import type { Unit } from '../explain/explanation';
import { unitLabel } from '../explain/wording';
import { describeMisfit } from '../model/misfit';
import { type Score, verdictLabel } from '../model/score';
import { coveredLabel, hasMiss } from '../review/wording';
import {
  type Block,
  type Document,
  faint,
  leftOut,
  type Line,
  listing,
  paragraph,
  strong,
  tag,
  withNames,
} from './document';
import type { Facts } from './facts';

const MOST_UNITS = 20;
const DIFF_LINES = 300;

/** An explanation may have scored the patch aside. */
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
