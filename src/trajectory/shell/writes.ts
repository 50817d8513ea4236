// Programs that write files.
import { posix } from 'node:path';
import type { Edit } from '../../model/activity';
import { patchEdits } from '../diff';
import { isDefinite, locate, UNKNOWN } from '../place';
import {
  type Invocation,
  literalOf,
  type Meaning,
  OPAQUE,
  OTHER,
  type Printout,
  type Program,
} from './meaning';
import { Options } from './options';
import { unescaped } from './words';

/** Nothing that a patch would hold. */
const DISPOSABLE = /__pycache__|\.pyc$|\.egg-info|^\/(tmp|dev)\/.*[*\uFFFF]|^\/dev\//;

/** What comes of sending some output to a file. */
export function written(path: string, output: readonly Printout[], appends: boolean): Edit[] {
  if (DISPOSABLE.test(path)) return [];
  const text = output.length === 0 ? '' : literalOf(output);
  if (text === undefined || text.includes(UNKNOWN)) return [{ path, kind: appends ? 'change' : 'write' }];
  return [
    appends
      ? { path, kind: 'change', replacements: [{ after: text }] }
      : { path, kind: 'write', content: text },
  ];
}

export const echo: Program = ({ args }) => {
  const flags = /^-[neE]+$/.test(args[0] ?? '') ? (args[0] ?? '') : '';
  const text = args.slice(flags ? 1 : 0).join(' ') + (flags.includes('n') ? '' : '\n');
  return { prints: [{ kind: 'literal', text: flags.includes('e') ? unescaped(text) : text }] };
};

export const printf: Program = ({ args }) => {
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args;
  if (/%[^sd%]/.test(format.replaceAll('%%', ''))) return { prints: [OTHER] };
  let text = '';
  do text += unescaped(format).replace(/%./g, (mark) => (mark === '%%' ? '%' : (values.shift() ?? '')));
  while (values.length > 0 && /%[sd]/.test(format.replaceAll('%%', '')));
  return { prints: [{ kind: 'literal', text }] };
};

export const tee: Program = ({ args, input, place }) => {
  const options = new Options(args);
  const appends = options.has('a', 'append');
  return {
    prints: input,
    edits: options.operands.flatMap((name) => written(locate(place, name), input, appends)),
  };
};

export const rm: Program = ({ args, place }) => {
  const paths = new Options(args).operands.map((name) => locate(place, name));
  // A glob nearly always clears away the solver's own scripts, and a patch shows any other loss.
  return {
    edits: paths
      .filter((path) => isDefinite(path) && !DISPOSABLE.test(path))
      .map((path) => ({ path, kind: 'delete' })),
  };
};

export const copy: Program = ({ program, args, place, memory }) => {
  const options = new Options(args, 't S');
  const names = [...options.operands];
  const target = options.value('t') ?? names.pop() ?? '';
  const isFolder = options.has('t') || names.length > 1 || /(^|\/)\.{0,2}$|^\/tmp$/.test(target);
  return {
    edits: names.flatMap((name): Edit[] => {
      const from = locate(place, name);
      const path = locate(place, isFolder ? posix.join(target, posix.basename(name)) : target);
      const isRevert = from.startsWith(path) && /^[._](bak|backup|orig)/.test(from.slice(path.length));
      const content = isRevert ? undefined : memory.textOf(from);
      const write: Edit = {
        path,
        kind: 'write',
        ...(content !== undefined && { content }),
        ...(isRevert && { isRevert }),
      };
      return program.endsWith('mv') ? [write, { path: from, kind: 'delete' }] : [write];
    }),
  };
};

export const patch: Program = (invocation) => {
  const options = new Options(invocation.args, 'p i d o F input strip');
  if (options.has('dry-run')) return { prints: [OTHER] };
  const [target, file = options.value('i', 'input')] = options.operands;
  const meaning = applied(invocation, file, options.has('R', 'reverse'));
  const path = target && locate(invocation.place, target);
  return path ? { ...meaning, edits: meaning.edits?.map((edit) => ({ ...edit, path })) } : meaning;
};

export const applyPatch: Program = (invocation) => {
  const [text] = invocation.args;
  return applied(text ? { ...invocation, input: [{ kind: 'literal', text }] } : invocation, undefined, false);
};

/** A patch is known if it is given inline, or if the solver wrote its file. */
export function applied(
  { input, place, memory }: Invocation,
  file: string | undefined,
  isReverse: boolean,
): Meaning {
  const [first] = input;
  const path = file && file !== '-' ? locate(place, file) : first?.kind === 'view' ? first.path : undefined;
  const edits = patchEdits((path ? memory.textOf(path) : literalOf(input)) ?? '', place);
  if (edits.length === 0) return OPAQUE;
  return {
    prints: [OTHER],
    edits: isReverse ? edits.map(({ path }) => ({ path, kind: 'change', isRevert: true })) : edits,
  };
}

export const perl: Program = ({ args, place }) => {
  const options = new Options(
    args.map((arg) => arg.replace(/^(-\w*i)\..*/, '$1')),
    'e E',
  );
  if (!options.has('i') || !options.has('e', 'E')) return OPAQUE;
  return { edits: options.operands.map((name) => ({ path: locate(place, name), kind: 'change' })) };
};
