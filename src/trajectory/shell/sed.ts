import type { Replacement } from '../../model/activity';
import { locate, UNKNOWN } from '../place';
import { type Printout, type Program, scrambled, type Span } from './meaning';
import { Options } from './options';
import { select, sources } from './views';
import { unescaped } from './words';

const BETWEEN_PATTERNS = /^(\/(\\.|[^/\\])*\/|\d+),(\/(\\.|[^/\\])*\/|\+?\d+|\$) *(p|\{ *p;? *\})$/;

export const sed: Program = (invocation) => {
  // The suffix of `-i.bak` would read as more options, and that of BSD's `-i ''` as the script.
  const args = invocation.args.filter(Boolean).map((arg) => arg.replace(/^(-[nEr]*i)[.~_].*/, '$1'));
  const options = new Options(args, 'e f expression file');
  const names = [...options.operands];
  const given = options.values('e', 'expression');
  const script = options.has('f', 'file')
    ? UNKNOWN
    : given.length > 0
      ? given.join('\n')
      : (names.shift() ?? '');
  if (options.has('i', 'in-place')) {
    const replacements = replacementsOf(script);
    return {
      edits: names.map((name) => ({
        path: locate(invocation.place, name),
        kind: 'change',
        ...(replacements && { replacements }),
      })),
    };
  }
  const input = sources(names, invocation);
  return { prints: shownBy(script.trim(), input, options.has('n', 'quiet', 'silent')) };
};

function shownBy(script: string, input: readonly Printout[], isQuiet: boolean): Printout[] {
  if (!isQuiet) {
    const last = /^(\d+)q$/.exec(script)?.[1];
    if (last) return select(input, [[1, Number(last)]]);
    const kept = script.endsWith('!d') && spansOf(`${script.slice(0, -2)}p`);
    return kept ? select(input, kept) : [scrambled(input)];
  }
  const spans = spansOf(script);
  if (spans) return select(input, spans);
  const isRun = BETWEEN_PATTERNS.test(script) || /^[^;]*\uFFFF[^;]*p$/.test(script);
  if (isRun) return select(input);
  const [only, second] = input;
  if (only?.kind !== 'view' || second || !/^\/.*\/p$/.test(script)) return [scrambled(input)];
  return [
    { kind: 'hits', place: { root: '', cwd: '' }, target: only.path, isNumbered: false, hasContext: false },
  ];
}

/** `sed` goes through a file once, so ranges come out in the file's order. */
function spansOf(script: string): Span[] | undefined {
  const spans: Span[] = [];
  for (const command of script.split(/[;\n]/).map((each) => each.replace(/\s/g, ''))) {
    if (/^(\d+q)?$/.test(command)) continue;
    const [, first, last = first] = /^(\d+)(?:,(\+?\d+|\$))?(?:p|\{p\})$/.exec(command) ?? [];
    if (last === undefined) return undefined;
    const start = Number(first);
    const end = last === '$' ? Infinity : Number(last) + (last.startsWith('+') ? start : 0);
    spans.push([start, Math.max(start, end)]);
  }
  return spans.sort(([a], [b]) => a - b);
}

/** Only for one command that deletes, inserts or changes lines by number. */
function replacementsOf(script: string): Replacement[] | undefined {
  const [, first, last = first, verb, rest = ''] = /^(\d+)(?:,(\d+))? *([daic])(.*)$/s.exec(script) ?? [];
  const [start, end] = [Number(first), Number(last)];
  if (verb === 'd') return rest.trim() === '' ? [{ after: '', start, end }] : undefined;
  if (!verb || rest.includes(UNKNOWN)) return undefined;
  const text = rest.replace(/^ *(\\\n?)?/, '').replace(/\\\n/g, '\n');
  const after = unescaped(text).replace(/^\\ /gm, ' ');
  if (verb === 'c') return [{ after, start, end }];
  if (start !== end) return undefined;
  return [verb === 'a' ? { after, start: start + 1, end } : { after, start, end: start - 1 }];
}
