// The output of searches and listings.
import type { Sighting } from '../model/activity';
import type { Effects } from './effects';
import { locate, type Place } from './place';
import { GAP, isCut, readsOf, type Row } from './shown';

export interface Search {
  readonly place: Place;
  /** The only file or folder that was searched, as named. Hits in one file come without its name. */
  readonly target?: string;
  readonly isNumbered: boolean;
  /** It searched a part of a file, so its numbers are not the file's. */
  readonly isShifted?: boolean;
  /** The lines around each hit are shown too, which makes them a read. */
  readonly hasContext: boolean;
}

interface Hit extends Row {
  readonly name: string;
  readonly isMatch: boolean;
}

const PATH = /^(?=.*[\p{L}\d_])[^\s:"'<>|*=,;]+$/u;
const NAMED = /^((?:[A-Z]:\\)?[^\s:]+):(.*)$/s;
const NAMED_AND_NUMBERED = /^((?:[A-Z]:\\)?[^\s:][^:]*):(\d+):(.*)$/s;
const BARE = /^(\d+)([:-])(.*)$/s;

export function readHits(lines: readonly string[], search: Search): Pick<Effects, 'reads' | 'seen'> {
  const hits = hitsIn(lines, search).map((hit) =>
    hit && search.isShifted ? { ...hit, number: undefined } : hit,
  );
  const seen = hits.flatMap((hit): Sighting[] =>
    hit?.isMatch
      ? [{ path: locate(search.place, hit.name), ...(hit.number && { line: hit.number }), text: hit.text }]
      : [],
  );
  if (!search.hasContext) return { reads: [], seen };
  const blocks: { name: string; rows: Row[] }[] = [];
  for (const hit of hits) {
    if (hit && hit.name !== blocks.at(-1)?.name) blocks.push({ name: hit.name, rows: [] });
    blocks.at(-1)?.rows.push(hit ?? { text: GAP });
  }
  return { reads: blocks.flatMap(({ name, rows }) => readsOf(locate(search.place, name), rows)), seen };
}

/** Whether a line can only have come from a search that numbers its hits. */
export function isNumberedHit(line: string): boolean {
  return /^([^\s:]+[:-])?\d+[:-]/.test(line);
}

/** Undefined for each line that is no hit, such as the `--` between blocks. */
function hitsIn(lines: readonly string[], { target, isNumbered, hasContext }: Search): (Hit | undefined)[] {
  const pattern = isNumbered ? NAMED_AND_NUMBERED : NAMED;
  const isUnder = (name: string): boolean =>
    target === undefined || target === '.' || name.includes(target.replace(/^\.\/|\/$/g, ''));
  const named = lines.map((line): Hit | undefined => {
    const [, name = '', first = '', second = ''] = pattern.exec(line) ?? [];
    if (!isNamePossible(name, isNumbered) || !isUnder(name)) return undefined;
    return {
      name,
      isMatch: true,
      ...(isNumbered ? { number: Number(first), text: second } : { text: first }),
    };
  });
  // A line of context, `a.py-7-if x:`, may itself look like a hit.
  const names = hasContext ? [...new Set(named.flatMap((hit) => hit?.name ?? []))] : [];
  const hasNames = named.some(Boolean);
  let heading = target;
  return lines.map((line, index) => {
    if (line === '--' || isCut(line) || /^(Binary file .* matches|grep: .*)$/.test(line)) return undefined;
    const around = names.find((name) => line.startsWith(`${name}-`) && /\.\w+$/.test(name));
    if (around) return bareHit(around, line.slice(around.length + 1), isNumbered, false);
    if (hasNames) return named[index];
    // On a terminal, ripgrep names each file once, above its hits.
    if (isNumbered && PATH.test(line) && BARE.test(lines[index + 1] ?? '') && !BARE.test(line))
      heading = line;
    return heading === undefined ? undefined : bareHit(heading, line, isNumbered, !hasContext);
  });
}

function isNamePossible(name: string, isNumbered: boolean): boolean {
  if (BARE.test(`${name}:`) && !/^\S+[./]\w+$/.test(name)) return false;
  return PATH.test(name) || (isNumbered && /^[\p{L}\d_./\\: -]+\.\w+$/u.test(name));
}

function bareHit(name: string, line: string, isNumbered: boolean, isMatch: boolean): Hit | undefined {
  if (!isNumbered) return { name, text: line, isMatch };
  const [, number, mark, text = ''] = BARE.exec(line) ?? [];
  return number ? { name, number: Number(number), text, isMatch: mark === ':' } : undefined;
}

/** A path on each line, as from `find` or `grep -l`. A count before or after it is dropped. */
export function readNames(lines: readonly string[], place: Place): Sighting[] {
  return lines.flatMap((line) => {
    const name = line.trim().replace(/^\d+\s+(?=\S*[./])|:[1-9]\d*$/, '');
    return PATH.test(name) && !/^\d+$/.test(name) ? [{ path: locate(place, name) }] : [];
  });
}
