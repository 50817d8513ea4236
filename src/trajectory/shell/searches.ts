// Programs that search files and list them.
import { isDefinite, moveTo, UNKNOWN } from '../place';
import { type Invocation, type Meaning, OTHER, type Printout, type Program, scrambled } from './meaning';
import { Options } from './options';
import { numbered, sources } from './views';

const GREP_VALUED =
  'e f m A B C regexp file max-count include exclude exclude-dir context after-context before-context';
const RIPGREP_VALUED = `${GREP_VALUED} g t T M r j glob iglob type type-not max-depth max-columns replace sort color`;

export const grep: Program = (invocation) => {
  const isRipgrep = /(rg|ag|ack)$/.test(invocation.program);
  const options = new Options(invocation.args, isRipgrep ? RIPGREP_VALUED : GREP_VALUED);
  return {
    prints: found(invocation, options),
    purpose: invocation.input.length > 0 ? undefined : 'search',
    isQuestion: true,
  };
};

function found(invocation: Invocation, options: Options): Printout[] {
  const { place, input } = invocation;
  const names = [...options.operands];
  const pattern = options.has('e', 'f', 'regexp', 'file', 'files') ? undefined : names.shift();
  const isPiped = names.length === 0 && input.length > 0 && !options.has('r', 'R');
  if (options.has('q', 'quiet')) return [];
  if (options.has('l', 'L', 'c', 'files', 'files-with-matches', 'files-without-match', 'count'))
    return [isPiped ? OTHER : { kind: 'names', place }];

  const isNumbered = options.has('n', 'line-number', 'vimgrep');
  if (['', '^', '.*'].includes(pattern ?? '?') && names.length < 2 && !options.has('r', 'R', 'v')) {
    const whole = sources(names, invocation);
    return isNumbered ? numbered(whole, /^(\d+):(.*)$/s) : whole;
  }
  const contexts = options.values('A', 'B', 'C', '#', 'context', 'after-context', 'before-context');
  // Leaving out comments or blank lines is a way to read.
  const hasContext = contexts.some((count) => count !== '0') || options.has('v', 'invert-match');
  if (isPiped) return [filtered(input, isNumbered, hasContext)];
  const [target] = names.length === 1 && names.every(isDefinite) ? names : [];
  return [{ kind: 'hits', place, target, isNumbered, hasContext }];
}

function filtered(input: readonly Printout[], isNumbered: boolean, hasContext: boolean): Printout {
  const [only, second] = input;
  if (!only || second) return scrambled(input);
  if (only.kind === 'view') {
    const place = { root: '', cwd: '' };
    if (only.numbering && hasContext && !isNumbered) return { ...only, spans: undefined };
    const isShifted = isNumbered && only.spans?.[0]?.[0] !== 1;
    return {
      kind: 'hits',
      place,
      target: only.path,
      isNumbered,
      hasContext,
      ...(isShifted && { isShifted }),
    };
  }
  if (only.kind === 'diff') return OTHER;
  return isNumbered || only.kind === 'literal' || only.kind === 'sections' ? scrambled(input) : only;
}

export const find: Program = (invocation) => {
  const { args, place } = invocation;
  const index = args.findIndex((arg) => /^-(exec|execdir|ok)$/.test(arg));
  const isOfCaches = args.some((arg) => /\.pyc$|__pycache__/.test(arg));
  if (isOfCaches && (args.includes('-delete') || args[index + 1] === 'rm')) return {};
  if (index < 0)
    return { prints: [{ kind: 'names', place }], purpose: 'search', isOpaque: args.includes('-delete') };
  const end = args.findIndex((arg, at) => at > index && /^[;+]$/.test(arg));
  const argv = args.slice(index + 1, end < 0 ? undefined : end);
  return invocation.start(argv.map((arg) => arg.replaceAll('{}', UNKNOWN)));
};

export const xargs: Program = (invocation) => {
  const rest = [...invocation.args];
  let marker: string | undefined;
  while (rest[0]?.startsWith('-')) {
    const [, name, joined] = /^-([InPLdsE])(.*)/.exec(rest.shift() ?? '') ?? [];
    const value = name && (joined || rest.shift());
    if (name === 'I') marker = value;
  }
  if (rest.length === 0) return { prints: [OTHER] };
  return invocation.start(marker ? rest.map((arg) => arg.replaceAll(marker, UNKNOWN)) : [...rest, UNKNOWN]);
};

export const ls: Program = ({ args, place }): Meaning => {
  const options = new Options(args, 'I w');
  const [only, second] = options.operands;
  // Several folders come each under its name, and files come as they were named.
  const isFolder =
    only !== undefined && !second && isDefinite(only) && !options.has('d') && !/\w\.[a-z]\w{0,3}$/.test(only);
  const isHeaded = options.has('R');
  return {
    prints: [{ kind: 'entries', place: isFolder && !isHeaded ? moveTo(place, only) : place }],
    purpose: 'search',
  };
};
