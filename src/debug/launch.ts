import { posix } from 'node:path';
import { BenchError } from '../model/errors';
import { django } from '../runners/python/django';
import { pytest, pytestArgumentsAt } from '../runners/python/pytest';
import { sympy } from '../runners/python/sympy';
import { unittest } from '../runners/python/unittest';
import type { Command, Runner } from '../runners/runner';
import { requireRunner, type Suite } from '../quick/suite';

/** As debuggee.py names them. */
export type Framework = 'pytest' | 'unittest' | 'django' | 'sympy';

/** A runner's command, taken apart so that its tests can run in one process, which the debugger is in. */
export interface Launch extends Omit<Command, 'argv'> {
  readonly framework: Framework;
  /** What comes before the interpreter, such as `xvfb-run -a`. */
  readonly wrapper: readonly string[];
  /** Whether `wrapper` chooses the interpreter, as `uv run` does. */
  readonly isManaged: boolean;
  /** The interpreter, or a script that names it. */
  readonly program: string;
  /** The interpreter's own. */
  readonly flags: readonly string[];
  /** The runner's script, or `-m` and its module. */
  readonly target: readonly string[];
  readonly args: readonly string[];
}

const FRAMEWORKS = new Map<Runner | undefined, Framework>([
  [pytest, 'pytest'],
  [unittest, 'unittest'],
  [django, 'django'],
  [sympy, 'sympy'],
]);

/** Where each runner's own arguments start. */
const ARGUMENTS_AT: Record<Framework, (argv: readonly string[]) => number> = {
  pytest: pytestArgumentsAt,
  unittest: (argv) => argv.indexOf('unittest') + 1,
  django: (argv) => argv.findIndex((word) => word.endsWith('tests/runtests.py')) + 1,
  sympy: (argv) => argv.findIndex((word) => /(?:^|\/)bin\/test$/.test(word)) + 1,
};

/** Options that ask for workers or a time limit. Those of pytest's plugins are undone in debuggee.py. */
const UNWANTED: Partial<Record<Framework, string>> = { django: '--parallel', sympy: '--timeout' };

const PYTHON = /^(?:python|pypy)[\d.]*(?:\.exe)?$/;
const MANAGER = /^(?:uvx?|poetry|pdm|pipenv|hatch|pixi)$/;
const DURATION = /^[\d.]+[smhd]?$/;

export function isDebuggable({ runner }: Pick<Suite, 'runner'>): boolean {
  return FRAMEWORKS.has(runner);
}

export function requireFramework(suite: Suite): Framework {
  const runner = requireRunner(suite);
  const framework = FRAMEWORKS.get(runner);
  if (framework) return framework;
  throw new BenchError(
    'no-debugger',
    `Benchside debugs only Python tests, and these run with ${runner.name}.`,
    {
      remedy: "Use a quick run, or the language's own debugger in the container terminal.",
    },
  );
}

export function launchOf(framework: Framework, { argv, env, cwd }: Command): Launch {
  const start = ARGUMENTS_AT[framework](argv);
  // tox would start the tests in a process of its own.
  const words = argv[0] === 'tox' ? ['python', '-m', 'pytest'] : argv.slice(0, start);
  const target = words.slice(words.at(-2) === '-m' ? -2 : -1);
  const head = withoutCoverage(words.slice(0, -target.length));
  const pythonAt = head.findIndex(
    (word, index) => PYTHON.test(posix.basename(word)) && !/^(?:-p|--python)$/.test(head[index - 1] ?? ''),
  );
  const wrapper = withoutTimeout(pythonAt < 0 ? head : head.slice(0, pythonAt));
  return {
    framework,
    // Told where a program comes from, uvx runs any other in the same environment.
    wrapper:
      wrapper.includes('uvx') && !wrapper.includes('--from') ? [...wrapper, '--from', 'pytest'] : wrapper,
    isManaged: wrapper.some((word) => MANAGER.test(posix.basename(word))),
    program: head[pythonAt] ?? words.at(-1) ?? '',
    flags: pythonAt < 0 ? [] : head.slice(pythonAt + 1).filter((word) => word !== '-m'),
    target,
    args: withoutOption(UNWANTED[framework], argv.slice(start)),
    env: framework === 'django' ? { ...env, DJANGO_TEST_PROCESSES: '1' } : env,
    cwd,
  };
}

/** Coverage would take the debugger's place as the interpreter's tracer. */
function withoutCoverage(head: readonly string[]): readonly string[] {
  const at = head.findIndex(
    (word, index) => posix.basename(word) === 'coverage' && head[index + 1] === 'run',
  );
  return at < 0 ? head : head.slice(0, at);
}

function withoutTimeout(wrapper: readonly string[]): readonly string[] {
  const at = wrapper.indexOf('timeout');
  const end = wrapper.findIndex(
    (word, index) =>
      index > at &&
      DURATION.test(word) &&
      !/^-[ks]$|^--(?:kill-after|signal)$/.test(wrapper[index - 1] ?? ''),
  );
  return at < 0 || end < 0 ? wrapper : wrapper.toSpliced(at, end + 1 - at);
}

function withoutOption(option: string | undefined, args: readonly string[]): readonly string[] {
  if (!option) return args;
  return args.filter(
    (word, index) =>
      word.split('=')[0] !== option && !(args[index - 1] === option && /^(?:\d+|auto)$/.test(word)),
  );
}
