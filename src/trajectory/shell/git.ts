import { locate, moveTo } from '../place';
import { type Invocation, type Meaning, OPAQUE, OTHER, PRINTS, type Program } from './meaning';
import { Options } from './options';
import { grep } from './searches';
import { applied, copy, rm } from './writes';

const HISTORY =
  /^(log|blame|annotate|reflog|rev-list|shortlog|whatchanged|cat-file|bisect|fsck|for-each-ref|show-ref)$/;
const NETWORK = /^(clone|fetch|pull|ls-remote)$/;
const HARMLESS =
  /^(add|commit|config|init|rev-parse|remote|describe|check-ignore|version|clean|branch|tag|)$/;
/** Tells a commit other than the current one from a path. */
const REVISION =
  /^([0-9a-f]{7,40}|(HEAD|@)([~^@].*)|(origin|upstream)\/.*|main|master|v?\d+(\.\d+)+\w*)([~^]\d*)*$|\w\.\.\.?\w/;

export const git: Program = (outer) => {
  const rest = [...outer.args];
  let { place } = outer;
  while (rest[0]?.startsWith('-')) {
    const option = rest.shift();
    const value = option === '-C' || option === '-c' ? rest.shift() : undefined;
    if (option === '-C' && value) place = moveTo(place, value);
  }
  const [verb = '', ...args] = rest;
  // Diffs name files from the top of the repository, which `-C` is taken to name.
  const top = place === outer.place && place.root !== '' ? { ...place, cwd: place.root } : place;
  const invocation = { ...outer, program: verb, args, place };
  const options = new Options(args, 'n m b S G U');
  const revisions = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  const lookup = revisions.some((arg) => REVISION.test(arg)) ? 'history' : undefined;

  if (NETWORK.test(verb)) return { ...PRINTS, lookup: 'network', isOpaque: verb === 'pull' };
  if (HISTORY.test(verb))
    return { prints: [{ kind: 'diff', place: top, isCurrent: false }], lookup: 'history' };
  if (HARMLESS.test(verb)) return PRINTS;
  switch (verb) {
    case 'status':
      return { prints: [{ kind: 'status', place }], purpose: 'review' };
    case 'diff':
      return {
        prints: [{ kind: 'diff', place: top, isCurrent: !lookup }],
        ...(lookup ? { lookup } : { purpose: 'review' }),
        isQuestion: true,
      };
    case 'show':
      return show({ ...invocation, place: top }, options.operands[0] ?? '');
    case 'grep':
      return {
        ...grep({ ...invocation, program: 'grep', args: [...args, '-H', '--', '*'], input: [] }),
        lookup,
      };
    case 'ls-files':
    case 'ls-tree':
      return { prints: [{ kind: 'names', place }], purpose: 'search', lookup };
    case 'apply':
      if (options.has('check', 'stat', 'numstat')) return PRINTS;
      return applied(invocation, options.operands[0], options.has('R', 'reverse'));
    case 'mv':
      return copy(invocation);
    case 'rm':
      return options.has('cached') ? PRINTS : { ...rm(invocation), ...PRINTS };
    case 'stash':
      // The work nearly always comes back, so neither way counts as an edit.
      return PRINTS;
    case 'checkout':
    case 'restore':
    case 'reset':
      return lookup ? { ...OPAQUE, lookup } : revert(invocation, options);
    default:
      return { ...OPAQUE, lookup };
  }
};

function show({ place, memory }: Invocation, object: string): Meaning {
  const [, revision, name] = /^([^:]*):(.+)$/.exec(object) ?? [];
  if (name === undefined) return { prints: [{ kind: 'diff', place, isCurrent: false }], lookup: 'history' };
  if (revision !== 'HEAD' && revision !== '') return { ...PRINTS, lookup: 'history' };
  const path = locate(place, name);
  // Once the file is edited, these lines are no longer where they were.
  const spans = memory.changedPaths.includes(path) ? undefined : ([[1, Infinity]] as const);
  return { prints: [{ kind: 'view', path, spans }] };
}

function revert({ program, place, memory }: Invocation, options: Options): Meaning {
  const isOfIndex =
    program === 'reset' ? !options.has('hard') : options.has('staged') && !options.has('worktree');
  if (isOfIndex || options.has('b')) return PRINTS;
  const names = program === 'reset' ? ['.'] : options.operands.filter((name) => name !== 'HEAD');
  const paths = names.flatMap((name) => {
    const path = locate(place, name);
    const below = memory.changedPaths.filter((each) => path === '.' || each.startsWith(`${path}/`));
    return below.length > 0 || !/\w\.\w+$/.test(path) ? below : [path];
  });
  return { prints: [OTHER], edits: paths.map((path) => ({ path, kind: 'change', isRevert: true })) };
}
