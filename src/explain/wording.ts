import { counted } from '../model/text';
import type { Explanation, Reach, Unit } from './explanation';

const MOST_NAMED = 4;
const NUMBERS = ['no', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine'];

/** What follows "gold's" or "your". */
export function unitLabel({ kind, name, path, status, effect }: Unit): string {
  if (kind === 'layout') return `${name} of ${code(path)}`;
  if (status !== 'extra') return effect === 'removes' ? `removal of ${code(name)}` : code(name);
  if (effect === 'removes' || (kind === 'hunk' && effect === 'replaces')) return code(name);
  return `${effect === 'adds' ? 'removal of' : 'change to'} ${code(name)}`;
}

export function reachLabel({ status, needed }: Reach): string {
  return `${status === 'missed' ? 'missed' : 'written differently'}${needed ? ', needed' : ''}`;
}

export function resolvedSummary(units: readonly Unit[]): string {
  return units.some(({ status, kind }) => status !== 'extra' && kind !== 'layout')
    ? 'Your patch resolves as it is. It is a different fix from gold, and has missed nothing.'
    : "Your patch resolves as it is, and has all of gold's changes.";
}

export function undecidedSummary(budget: number): string {
  return `No set of gold's changes was confirmed to resolve within the budget of ${counted(budget, 'run')}.`;
}

export function explainedSummary(
  { needed, harmful, unneeded, minimal }: Pick<Explanation, 'needed' | 'harmful' | 'unneeded' | 'minimal'>,
  isEmpty: boolean,
): string {
  const plus = needed.length > 0 ? ` plus gold's ${labelsOf(needed)}` : '';
  const without =
    harmful.length > 0 ? `${plus ? ', and' : ''} without your ${labelsOf(harmful)}${plus ? ',' : ''}` : '';
  const blame = harmful.length > 0 ? 'Your own extra changes are at fault. ' : '';
  const claim = `${blame}Your ${isEmpty ? 'empty ' : ''}patch${plus}${without} resolves`;
  const rest = unneeded.filter(({ kind }) => kind !== 'layout');
  const answer = rest.length > 0 ? `${claim}; ${dismissalOf(rest, needed.length > 0)}.` : `${claim}.`;
  return minimal ? answer : `${answer} The budget ran out, so fewer changes may do.`;
}

function dismissalOf(units: readonly Unit[], hasOthers: boolean): string {
  const areMisses = units.every(({ status }) => status === 'missed');
  const the = hasOthers ? 'the other' : 'the';
  if (units.length === 1) return `${the} ${areMisses ? 'miss' : 'difference from gold'} does not matter`;
  const number = NUMBERS[units.length] ?? units.length;
  return `${the} ${number} ${areMisses ? 'misses' : 'differences from gold'} do not matter`;
}

/** Definitions come first, since a reader knows them by name. */
function labelsOf(units: readonly Unit[]): string {
  const isNamed = ({ kind }: Unit): number => Number(kind !== 'hunk' && kind !== 'layout');
  const labels = units.toSorted((a, b) => isNamed(b) - isNamed(a)).map(unitLabel);
  const named = labels.length > MOST_NAMED ? MOST_NAMED - 1 : labels.length;
  const shown = [
    ...labels.slice(0, named),
    ...(named < labels.length ? [`${labels.length - named} more changes`] : []),
  ];
  return [shown.slice(0, -1).join(', '), shown.at(-1)].filter(Boolean).join(' and ');
}

const code = (name: string): string => `\`${name.replaceAll('`', "'")}\``;
