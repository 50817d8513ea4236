import type { Unit } from './explanation';
import type { Hybrids } from './graft/hybrids';
import type { Links } from './links';
import type { Question } from './search';

/** Orders the search. It can only make it shorter or longer, or pick among several minimal sets. */
export function suspicionOf(
  hybrids: Hybrids,
  { byTest }: Links,
): Pick<Question<Unit>, 'units' | 'guesses' | 'tiedTo'> {
  const reached = new Set([...(byTest?.values() ?? [])].flatMap((links) => links.map(({ unit }) => unit)));
  // A class or file may be needed for what it has besides functions.
  const isCleared = (unit: Unit): boolean =>
    unit.kind === 'layout' ||
    (byTest !== undefined && unit.kind === 'function' && unit.effect !== 'removes' && !reached.has(unit));
  const rank = (unit: Unit): number =>
    [unit.status === 'extra', isCleared(unit), unit.status === 'different', true].indexOf(true);
  // Users go before what they use, which cannot be dropped until they have been.
  const isFunction = (unit: Unit): number => Number(unit.kind === 'function' && unit.effect === 'replaces');
  const units = hybrids.units.toSorted((a, b) => rank(a) - rank(b) || isFunction(b) - isFunction(a));

  const golds = units.filter(({ status }) => status !== 'extra');
  const likely = golds.filter((unit) => !isCleared(unit));
  const missed = (some: readonly Unit[]): Unit[] => some.filter(({ status }) => status === 'missed');
  return {
    units,
    guesses: [missed(likely), missed(golds), likely, golds],
    tiedTo: (unit) => hybrids.usersOf(unit),
  };
}
