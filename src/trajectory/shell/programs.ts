// The programs that we know, by name.
import { posix } from 'node:path';
import { git } from './git';
import { type Invocation, type Meaning, OPAQUE, OTHER, PRINTS, type Program, scrambled } from './meaning';
import { Options } from './options';
import { build, download, formatter, installer, interpreter, script, taskRunner, tests } from './runs';
import { find, grep, ls, xargs } from './searches';
import { sed } from './sed';
import { ENTER, LEAVE, MIX } from './syntax';
import { awk, cat, head, nl, sources, tail } from './views';
import { applyPatch, copy, echo, patch, perl, printf, rm, tee } from './writes';

/** It reorders or trims lines, which leaves names and hits as they were. */
const rearrange: Program = (invocation) => {
  const input = sources(new Options(invocation.args, 'k t d f c w s').operands, invocation);
  const [only, second] = input;
  const isKept =
    only && !second && /^(names|entries|hits)$/.test(only.kind) && !invocation.program.endsWith('cut');
  return { prints: [isKept ? only : scrambled(input)] };
};

const TABLE: readonly (readonly [names: string, program: Program])[] = [
  ['cat less more bat', cat],
  ['nl', nl],
  ['head', head],
  ['tail', tail],
  ['sed gsed', sed],
  ['awk gawk', awk],
  ['grep egrep fgrep rg ag ack', grep],
  ['find', find],
  ['xargs', xargs],
  ['ls', ls],
  ['fd fdfind locate', ({ place }) => ({ prints: [{ kind: 'names', place }], purpose: 'search' })],
  ['tree', () => ({ ...PRINTS, purpose: 'search' })],
  [
    'wc',
    ({ place, input }) => ({ prints: [input.length > 0 ? { ...OTHER, most: 1 } : { kind: 'names', place }] }),
  ],
  [`sort uniq cut ${MIX}`, rearrange],
  ['tr column fold expand rev', ({ input }) => ({ prints: [scrambled(input)] })],
  [
    'diff',
    ({ place }) => ({
      prints: [{ kind: 'diff', place, isCurrent: true }],
      purpose: 'review',
      isQuestion: true,
    }),
  ],
  ['echo', echo],
  ['printf', printf],
  ['tee', tee],
  ['rm unlink', rm],
  ['cp mv', copy],
  ['patch', patch],
  ['apply_patch applypatch', applyPatch],
  ['perl', perl],
  ['git', git],
  ['python pypy node ruby php tsx ts-node deno', interpreter],
  ['pytest py.test unittest nosetests tox nox jest mocha vitest ctest rspec phpunit', tests],
  ['cargo go npm yarn pnpm bun make gmake mvn mvnw gradle gradlew dotnet bazel ninja bundle', taskRunner],
  ['gcc g++ cc clang clang++ javac rustc tsc cmake meson configure py_compile compileall', build],
  ['mypy pyright flake8 pyflakes pylint ruff eslint', build],
  ['black isort prettier gofmt rustfmt clang-format', formatter],
  ['pip conda mamba apt apt-get apt-cache gem uv', installer],
  ['curl wget gh lynx', download],
  ['test [ false', () => ({ isQuestion: true })],
  ['which type command cmp pgrep', () => ({ ...PRINTS, isQuestion: true })],
  [
    `cd pushd popd ${ENTER} ${LEAVE} true : export unset set source . mkdir rmdir touch chmod chown ln`,
    () => ({}),
  ],
  ['sleep wait exit read break continue kill pkill clear alias shopt ulimit deactivate', () => ({})],
  ['pwd whoami date nproc basename dirname realpath readlink', () => ({ prints: [{ ...OTHER, most: 1 }] })],
  [
    'env printenv uname id ps df du free stat file md5sum sha256sum seq mktemp ldd dpkg venv locale',
    () => PRINTS,
  ],
];

const PROGRAMS = new Map(
  TABLE.flatMap(([names, program]) => names.split(' ').map((name) => [name, program])),
);

/** Each starts the command that follows its own options. */
const WRAPPER =
  /^(sudo|time|nohup|nice|exec|env|stdbuf|npx|xvfb-run|timeout|(uv|poetry|pipenv|conda|coverage) run)( |$)/;

export function unwrapped(argv: readonly string[]): readonly string[] {
  const wrapper = WRAPPER.exec(argv.slice(0, 2).join(' '))?.[1];
  if (!wrapper) return argv;
  const rest = argv.slice(wrapper.split(' ').length);
  while (/^(-|\w+=|\d+(\.\d+)?[smh]?$)/.test(rest[0] ?? '')) {
    if (/^(-[nusk]|--name|--with)$/.test(rest.shift() ?? '')) rest.shift();
  }
  return rest.length > 0 ? unwrapped(rest) : argv;
}

export function meaningOf(
  argv: readonly string[],
  context: Pick<Invocation, 'input' | 'place' | 'memory'>,
): Meaning {
  const [program = 'true', ...args] = unwrapped(argv);
  const start = (inner: readonly string[]): Meaning => meaningOf(inner, { ...context, input: [] });
  const invocation = { ...context, program, args, start };
  const name = posix.basename(program).replace(/^(python|pypy|pip)[\d.]+$/, '$1');
  const isOwnFile = program.includes('/') && /^(test|run)/.test(name);
  const known = isOwnFile ? undefined : PROGRAMS.get(name);
  if (known) return known(invocation);
  if (/^(ba|z|da)?sh$/.test(name) && /^[^-]/.test(args[0] ?? ''))
    return script({ ...invocation, program: args[0] ?? '', args: args.slice(1) });
  if (program.includes('/') && !/^\/(usr\/)?bin\//.test(program)) return script(invocation);
  return context.memory.isProject(name) ? { ...PRINTS, check: { kind: 'script', targets: [] } } : OPAQUE;
}
