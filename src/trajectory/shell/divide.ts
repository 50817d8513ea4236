// Shares one stream of output among the commands that wrote it.
import { isNumberedHit } from '../hits';
import { UNKNOWN } from '../place';
import { GAP, isCut } from '../shown';
import type { Printout, View } from './meaning';

export interface Share {
  readonly lines: readonly string[];
  /** The lines are those of several commands, and nothing tells where each begins. */
  readonly isMixed: boolean;
}

/** How many lines from `start` on are the printout's. */
type Matcher = (lines: readonly string[], start: number) => number;

/** Output that can be recognised marks the bounds of the rest. */
export function divide(printouts: readonly Printout[], lines: readonly string[]): Share[] {
  const shares: Share[] = printouts.map(() => ({ lines: [], isMixed: false }));
  let waiting: number[] = [];
  let done = 0;
  const settle = (end: number): void => {
    const between = lines.slice(done, end);
    const sizes = waiting.map((index) => sizeOf(printouts[index]!));
    const isFull = !between.includes(GAP) && sizes.reduce((sum, size) => sum + size, 0) === between.length;
    let offset = 0;
    waiting.forEach((index, at) => {
      shares[index] = isFull
        ? { lines: between.slice(offset, (offset += sizes[at]!)), isMixed: false }
        : { lines: between, isMixed: waiting.length > 1 };
    });
    waiting = [];
  };

  printouts.forEach((printout, index) => {
    const match = printouts.length > 1 ? matcherOf(printout) : undefined;
    if (!match) return void waiting.push(index);
    let start = done;
    while (start < lines.length && match(lines, start) === 0) start++;
    if (start === lines.length) return;
    settle(start);
    done = start + Math.min(match(lines, start), printout.most ?? Infinity);
    shares[index] = { lines: lines.slice(start, done), isMixed: false };
  });
  settle(lines.length);
  return shares;
}

function sizeOf(printout: Printout): number {
  return printout.kind === 'literal' ? printout.text.split('\n').length - 1 : (printout.most ?? Infinity);
}

function matcherOf(printout: Printout): Matcher | undefined {
  switch (printout.kind) {
    case 'literal':
      return printout.text.trim() === '' ? undefined : literalMatcher(printout.text);
    case 'view':
      return printout.numbering?.source.includes('(\\d+)')
        ? numberedMatcher(printout, printout.numbering)
        : undefined;
    case 'hits':
      return printout.isNumbered ? hitMatcher() : undefined;
    case 'diff':
      return printout.isCurrent
        ? run(/^(diff |--- )/, /^([ +\\@-]|diff |index |(new|deleted) file |$)/)
        : undefined;
    default:
      return undefined;
  }
}

function literalMatcher(text: string): Matcher {
  const expected = text.replace(/\n$/, '').split('\n');
  const fits = (line: string | undefined, wanted: string): boolean => {
    const parts = wanted.split(UNKNOWN);
    if (parts.length === 1) return line === wanted;
    return line !== undefined && line.startsWith(parts[0] ?? '') && line.endsWith(parts.at(-1) ?? '');
  };
  return (lines, start) =>
    expected.every((wanted, at) => fits(lines[start + at], wanted)) ? expected.length : 0;
}

function numberedMatcher({ spans }: View, numbering: RegExp): Matcher {
  const isAsked = (number: number): boolean =>
    spans?.some(([from, to]) => number >= from && number <= to) ?? true;
  return (lines, start) => {
    let [end, last] = [start, 0];
    for (; end < lines.length; end++) {
      if (end > start && isCut(lines[end]!)) continue;
      const number = Number(numbering.exec(lines[end]!)?.[1]);
      if (!(number > last && isAsked(number))) break;
      // After a cut, or a jump that was not asked for, the lines may be the next command's.
      const isJump = last > 0 && number > last + 1 && !isCut(lines[end - 1]!);
      if (isJump && spans && !spans.some(([from]) => from === number)) break;
      last = number;
    }
    return end - start;
  };
}

/** Hits with no file's name end where their numbers start again. */
function hitMatcher(): Matcher {
  return (lines, start) => {
    let [end, last] = [start, 0];
    for (; end < lines.length; end++) {
      const line = lines[end]!;
      if (end > start && (line === '--' || isCut(line))) continue;
      const number = Number(/^\d+(?=[:-])/.exec(line)?.[0] ?? NaN);
      if (!isNumberedHit(line) || number <= last || (end > start && last > 0 !== number > 0)) break;
      last = number || 0;
    }
    return end - start;
  };
}

function run(first: RegExp, others: RegExp): Matcher {
  return (lines, start) => {
    if (!first.test(lines[start] ?? '')) return 0;
    let end = start + 1;
    while (end < lines.length && (others.test(lines[end]!) || isCut(lines[end]!))) end++;
    return end - start;
  };
}
