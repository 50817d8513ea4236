// Programs that show files, or parts of what is piped into them.
import { isDefinite, locate } from '../place';
import { NUMBERED } from '../shown';
import {
  type Invocation,
  OTHER,
  type Printout,
  type Program,
  scrambled,
  type Span,
  UNTRACEABLE,
} from './meaning';
import { Options } from './options';

/** `cat -A` adds no number, and marks the end of each line. */
const WITH_ENDS = /^()(.*?)(?:\^M)?\$$/s;
const WHOLE: readonly Span[] = [[1, Infinity]];

/** The files named, or else the input. */
export function sources(
  names: readonly string[],
  { input, place }: Pick<Invocation, 'input' | 'place'>,
): Printout[] {
  if (names.length === 0) return [...input];
  return names.flatMap((name) => {
    const path = locate(place, name);
    if (name === '-') return input;
    if (/^\/(dev|proc|sys|etc)\//.test(path)) return [OTHER];
    return [isDefinite(path) ? { kind: 'view', path, spans: WHOLE } : UNTRACEABLE];
  });
}

export function lengthOf(spans: readonly Span[]): number {
  return spans.reduce((sum, [start, end]) => sum + end - start + 1, 0);
}

/** Keeps the lines at some places of the input. With no `spans`, it keeps a run at an unknown place. */
export function select(input: readonly Printout[], spans?: readonly Span[], most = Infinity): Printout[] {
  const [only, second] = input;
  const limit = Math.min(most, spans ? lengthOf(spans) : Infinity, (!second && only?.most) || Infinity);
  if (!only || second || only.kind === 'literal') return [{ ...scrambled(input), most: limit }];
  if (only.kind === 'sections' && spans?.[0]?.[0] !== 1) return [UNTRACEABLE];
  if (only.kind !== 'view') return [{ ...only, most: limit }];
  const kept = only.spans && spans?.flatMap((span) => within(only.spans ?? [], span));
  return [{ ...only, spans: kept, most: kept ? lengthOf(kept) : limit }];
}

/** The lines of the file that come out at these places. */
function within(spans: readonly Span[], [from, to]: Span): Span[] {
  let before = 0;
  return spans.flatMap(([start, end]): Span[] => {
    const [first, last] = [start + Math.max(0, from - 1 - before), Math.min(end, start + to - 1 - before)];
    before += end - start + 1;
    return first <= last ? [[first, last]] : [];
  });
}

/** The numbers are the file's only if nothing was dropped before they were added. */
export function numbered(input: readonly Printout[], numbering: RegExp, isTrue = true): Printout[] {
  return input.map((each, index) => {
    if (each.kind !== 'view') return scrambled([each]);
    const isFromTop = index === 0 && each.spans?.length === 1 && each.spans[0]?.[0] === 1;
    // The same pattern, with nothing in its first group.
    const ignored = new RegExp(numbering.source.replace('(\\d+)', '()\\d*'), numbering.flags);
    return { ...each, numbering: isFromTop && isTrue ? numbering : ignored };
  });
}

export const cat: Program = (invocation) => {
  const options = new Options(invocation.args);
  const input = sources(options.operands, invocation);
  if (options.has('n', 'number', 'b')) return { prints: numbered(input, NUMBERED, !options.has('b')) };
  return { prints: options.has('A', 'E', 'e') ? numbered(input, WITH_ENDS, false) : input };
};

export const nl: Program = (invocation) => {
  const options = new Options(invocation.args, 'b v w s n i body-numbering');
  if (options.has('s')) return { prints: [UNTRACEABLE] };
  const isTrue = options.value('b', 'body-numbering') === 'a' && !options.has('v', 'i');
  return { prints: numbered(sources(options.operands, invocation), NUMBERED, isTrue) };
};

export const head: Program = (invocation) =>
  ends(invocation, (input, count) => select(input, /^\d+$/.test(count) ? [[1, Number(count)]] : WHOLE));

export const tail: Program = (invocation) =>
  ends(invocation, (input, count) => {
    if (/^\+\d+$/.test(count)) return select(input, [[Math.max(1, Number(count)), Infinity]]);
    const most = Math.abs(Number(count)) || Infinity;
    const total = input[0]?.most ?? Infinity;
    // `head -90 | tail -20` is a way to ask for a range.
    const isRange = total < Infinity && most < Infinity;
    return select(input, isRange ? [[Math.max(1, total - most + 1), total]] : undefined, most);
  });

function ends(
  invocation: Invocation,
  take: (input: readonly Printout[], count: string) => Printout[],
): ReturnType<Program> {
  const options = new Options(invocation.args, 'n c lines bytes');
  const count = options.has('c', 'bytes') ? '' : (options.value('n', 'lines', '#') ?? '10');
  const { operands } = options;
  if (operands.length < 2 && operands.every(isDefinite))
    return { prints: take(sources(operands, invocation), count) };
  const [each] = take([{ kind: 'view', path: '', spans: WHOLE }], count);
  return {
    prints: [{ kind: 'sections', place: invocation.place, spans: each?.kind === 'view' ? each.spans : [] }],
  };
}

/** Only programs that pick lines by number or between two patterns, and print them whole. */
export const awk: Program = (invocation) => {
  const options = new Options(invocation.args, 'F v f i');
  const [script = '', ...names] = options.operands;
  const input = sources(names, invocation);
  if (options.has('f', 'i') || /system\(|getline|print[^;}]*>/.test(script))
    return { prints: [OTHER], isOpaque: true };
  const [, condition = '?', action = ''] = /^([^{]*)(?:\{(.*)\})?$/s.exec(script.replace(/\s+/g, '')) ?? [];
  const isNumbered = /^print(f"%\d*d[^"]*%s\\n",F?NR,|F?NR("[^"]*"|,))\$0;?$/.test(action);
  const span = spanOfCondition(condition);
  if (!(isNumbered || /^(print(\$0)?;?)?$/.test(action)) || !(span || /^\/.*\/,\/.*\/$/.test(condition)))
    return { prints: [scrambled(input)] };
  return {
    prints: select(isNumbered ? numbered(input, /^ *(\d+)[:|]?[ \t]?(.*)$/s) : input, span && [span]),
  };
};

function spanOfCondition(condition: string): Span | undefined {
  const range = /^F?NR==(\d+),F?NR==(\d+)$/.exec(condition);
  if (range) return [Number(range[1]), Number(range[2])];
  let [start, end] = [1, Infinity];
  for (const term of condition.split('&&').filter(Boolean)) {
    const [, operator, number] = /^F?NR([<>]=?|==)(\d+)$/.exec(term) ?? [];
    if (!operator) return undefined;
    if (!operator.startsWith('<')) start = Number(number) + (operator === '>' ? 1 : 0);
    if (!operator.startsWith('>')) end = Number(number) - (operator === '<' ? 1 : 0);
  }
  return [start, end];
}
