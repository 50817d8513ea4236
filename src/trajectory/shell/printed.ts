// What a command's share of the output showed.
import type { Read, Sighting } from '../../model/activity';
import { diffReads, patchEdits } from '../diff';
import type { Effects } from '../effects';
import { readHits, readNames } from '../hits';
import { locate, moveTo, type Place } from '../place';
import { GAP, isCut, numberedReads, readsOf } from '../shown';
import type { Share } from './divide';
import type { Printout, Span, View } from './meaning';

type Shown = Partial<Pick<Effects, 'reads' | 'seen'>>;

/** Undefined when it showed the text of files, and we cannot tell which. */
export function printed(printout: Printout, share: Share): Shown | undefined {
  const { lines, isMixed } = share;
  if (lines.length === 0) return {};
  switch (printout.kind) {
    case 'view': {
      const reads = isMixed ? askedFor(printout, lines) : viewReads(printout, lines);
      return reads && { reads };
    }
    case 'sections':
      return sections(lines, printout.place, printout.spans);
    case 'hits': {
      // Bare lines among those of other commands could be anyone's.
      const shown = readHits(
        lines,
        isMixed ? { ...printout, target: undefined, hasContext: false } : printout,
      );
      const isLost = printout.hasContext && shown.reads.length === 0;
      return isLost ? undefined : shown;
    }
    case 'names':
      return {
        seen: readNames(isMixed ? lines.filter((line) => line.includes('/')) : lines, printout.place),
      };
    case 'entries':
      return { seen: entries(lines, printout.place, isMixed) };
    case 'status': {
      const names = lines.flatMap(
        (line) => /^(?:[ MADRU?]{2} |\t(?:[a-z ]+: +)?)(\S+)$/.exec(line)?.[1] ?? [],
      );
      return { seen: readNames(names, printout.place) };
    }
    case 'diff':
      if (printout.isCurrent) return { reads: diffReads(lines, printout.place) };
      return { seen: patchEdits(lines.join('\n'), printout.place).map(({ path }) => ({ path })) };
    case 'untraceable':
      return undefined;
    default:
      return {};
  }
}

function viewReads({ path, spans, numbering }: Omit<View, 'kind'>, lines: readonly string[]): Read[] {
  if (numbering?.source.includes('(\\d+)')) return numberedReads(path, lines, numbering);
  const numbers = numbersOf(spans ?? []);
  let isPlaced = spans !== undefined;
  const rows = lines.flatMap((line) => {
    isPlaced &&= line !== GAP;
    const number = isPlaced ? numbers.next().value : undefined;
    // Lines beyond those asked for are not the file's.
    if (isPlaced && number === undefined) return [];
    return [{ number, text: numbering && !isCut(line) ? (numbering.exec(line)?.[2] ?? line.trim()) : line }];
  });
  return readsOf(path, rows);
}

function* numbersOf(spans: readonly Span[]): Generator<number, undefined> {
  for (const [start, end] of spans) for (let number = start; number <= end; number++) yield number;
}

/** Nothing was cut, so all that was asked for was shown, as far as the file goes. */
function askedFor({ path, spans }: View, lines: readonly string[]): Read[] | undefined {
  if (!spans || lines.some(isCut)) return undefined;
  return spans.map(([start, end]) => ({ path, start, end: Math.min(end, start + lines.length - 1) }));
}

function sections(lines: readonly string[], place: Place, spans?: readonly Span[]): Shown | undefined {
  const files: { path: string; lines: string[] }[] = [];
  let current: string[] | undefined;
  for (const line of lines) {
    const name = /^==> (.+) <==$/.exec(line)?.[1];
    if (name && current?.at(-1) === '') current.pop();
    if (name) files.push({ path: locate(place, name), lines: (current = []) });
    else if (isCut(line)) current = undefined;
    else current?.push(line);
  }
  return files.length > 0
    ? { reads: files.flatMap(({ path, lines }) => viewReads({ path, spans }, lines)) }
    : undefined;
}

const LONG_ENTRY = /^[-dl][-rwxsStT]{9}\S* +\d+ .*? (?:\d\d:\d\d|\d{4}) (.+?)(?: -> .*)?$/;

/** Of `ls`, in its long form, in columns, or under the names of several folders. */
function entries(lines: readonly string[], start: Place, isMixed: boolean): Sighting[] {
  let place = start;
  return lines.flatMap((line) => {
    if (/^\S+:$/.test(line) && !isMixed) place = moveTo(start, line.slice(0, -1));
    const long = LONG_ENTRY.exec(line)?.[1];
    if (!long && (isMixed || /^total \d/.test(line))) return [];
    const names = long ? [long] : line.split(/\s{2,}|\t/);
    return readNames(
      names.map((name) => name.replace(/[*@]$/, '')),
      place,
    );
  });
}
