// Programs that run code, build it or fetch it.
import type { Check } from '../../model/activity';
import { isDefinite, locate } from '../place';
import { type Invocation, literalOf, type Meaning, OPAQUE, PRINTS, type Program } from './meaning';
import { Options } from './options';
import { scriptMeaning } from './scripts';

const TEST_VALUED =
  'k m p c n o W e t r j run tb maxfail timeout settings parallel verbosity ignore deselect rootdir durations grep config package features';
const TEST_SCRIPT = /(^|\/)(run_?tests?(\.\w+)?|bin\/(doc)?test)$/;
const LOCAL_URL = /^(\w+:\/\/)?(localhost|127\.|0\.0\.0\.0|\[::1\])/;

function checking(kind: Check['kind'], { place }: Invocation, names: readonly string[] = []): Meaning {
  const targets = names.filter(isDefinite).map((name) => {
    const [file = '', ...inner] = name.split('::');
    return /\/|\.(py|[jt]sx?|rb|go|rs|php)$/.test(file) ? [locate(place, file), ...inner].join('::') : name;
  });
  return { ...PRINTS, check: { kind, targets } };
}

function isInquiry(args: readonly string[]): boolean {
  return args.some((arg) => /^(--version|--help|--collect-only|--co)$/.test(arg));
}

export const tests: Program = (invocation) => {
  if (isInquiry(invocation.args)) return PRINTS;
  const args = invocation.args.map((arg) => arg.replace(/^-run\b/, '--run'));
  const names = new Options(args, TEST_VALUED).operands.filter(
    (name) => !/^(run|discover|\d+|\.\/\.\.\.)$/.test(name),
  );
  return checking('tests', invocation, names);
};

export const build: Program = (invocation) => {
  if (isInquiry(invocation.args)) return PRINTS;
  const isFixing = invocation.args.some((arg) => /^(--fix|--write|format)$/.test(arg));
  return { ...checking('build', invocation), isOpaque: isFixing };
};

export const formatter: Program = (invocation) =>
  invocation.args.some((arg) => /^(--check|--diff|--check-only|-l|-d)$/.test(arg))
    ? build(invocation)
    : OPAQUE;

/** `cargo`, `go`, `npm`, `make`, `mvn` and the like, which do what their first words say. */
export const taskRunner: Program = (invocation) => {
  const { args, program } = invocation;
  const index = args.findIndex(
    (arg) =>
      /^(.*:)?(tests?|nextest|verify)([:-].*)?$/.test(arg) || (arg === 'check' && /make$/.test(program)),
  );
  if (index >= 0) {
    const chosen = args.flatMap((arg) => /^-Dtest=(.+)/.exec(arg)?.[1]?.split(',') ?? []);
    const rest = args.slice(index + 1).filter((arg) => !/^-D|=/.test(arg));
    return tests({ ...invocation, args: [...rest, ...chosen] });
  }
  const [verb = '', next = ''] = new Options(args).operands;
  if (/^(install|i|ci|add|get|view|pack|info)$/.test(verb) && !/(make|mvnw?)$/.test(program))
    return installer(invocation);
  if (/^(clean|env|version|list|ls|mod|doc|tree|config)$/.test(verb)) return PRINTS;
  if (verb === 'fmt') return formatter(invocation);
  if (verb === 'exec' || (program === 'yarn' && /^(jest|mocha|vitest)$/.test(verb)))
    return invocation.start(args.slice(args.indexOf(verb) + (verb === 'exec' ? 1 : 0)));
  return verb === 'run' && /(go|cargo)$/.test(program)
    ? checking('script', invocation, next ? [next] : [])
    : build(invocation);
};

/** Getting a dependency is set-up. Getting the project itself may be getting the answer. */
export const installer: Program = ({ args, memory }) => {
  const [verb = '', ...names] = new Options(args, 'r c d t i e target dest index-url').operands;
  const isOfProject = (name: string): boolean =>
    /^(git\+|https?:)/.test(name) || memory.isProject(/^[\w-]*/.exec(name)?.[0] ?? '');
  const isLookup =
    /^(download|pack|source)$/.test(verb) ||
    (/^(install|i|add|get|view)$/.test(verb) && names.some(isOfProject));
  return isLookup ? { ...PRINTS, lookup: 'network' } : PRINTS;
};

export const download: Program = ({ args }) => {
  const addresses = args.filter((arg) => /^\w+:\/\//.test(arg) || LOCAL_URL.test(arg));
  const isLocal = addresses.length > 0 && addresses.every((address) => LOCAL_URL.test(address));
  return isLocal || isInquiry(args) ? PRINTS : { ...PRINTS, lookup: 'network' };
};

/** `python`, `node` and their kin. Options end at the script's name. */
export const interpreter: Program = (invocation) => {
  const rest = [...invocation.args];
  while (/^-./.test(rest[0] ?? '')) {
    const option = rest.shift() ?? '';
    if (/^(-V|-v|--version)$/.test(option) && rest.length === 0) return PRINTS;
    if (option === '--test') return tests({ ...invocation, args: rest });
    if (/^(-[uB]*c|-e|-p|--eval)$/.test(option)) return scriptMeaning(rest[0] ?? '', invocation.place, []);
    if (option === '-m') {
      const meaning = invocation.start(rest);
      return meaning === OPAQUE ? checking('script', invocation, rest.slice(0, 1)) : meaning;
    }
    if (/^-[WXr]$/.test(option)) rest.shift();
  }
  const [name = '-', ...args] = rest;
  if (name !== '-') return script({ ...invocation, program: name, args });
  const code = literalOf(invocation.input);
  return code === undefined ? OPAQUE : scriptMeaning(code, invocation.place, []);
};

/** A file that is run: the solver's own, or one of the repository. */
export const script: Program = (invocation) => {
  const { program, args, place, memory } = invocation;
  const path = locate(place, program);
  const code = memory.textOf(path);
  if (code !== undefined) return scriptMeaning(code, place, [path]);
  if (TEST_SCRIPT.test(path)) return tests(invocation);
  if (/(manage|setup)\.py$/.test(path)) return taskRunner(invocation);
  return isDefinite(path) && !isInquiry(args) ? checking('script', invocation, [program]) : OPAQUE;
};
