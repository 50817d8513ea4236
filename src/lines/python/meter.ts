import { posix } from 'node:path';
import { inEnvironment } from '../../attempt/shell';
import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';
import { invoke } from '../../quick/invoke';
import { platformOfTests } from '../../quick/platform';
import { requireRunner } from '../../quick/suite';
import { django } from '../../runners/python/django';
import { pytest } from '../../runners/python/pytest';
import { sympy } from '../../runners/python/sympy';
import { unittest } from '../../runners/python/unittest';
import type { Runner } from '../../runners/runner';
import { textFile, writeFiles } from '../../sandbox/files';
import { ROOT_USER, type Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import { TOOLS_FOLDER } from '../../tools/folder';
import { provideTool } from '../../tools/provide';
import type { Meter } from '../meter';
import hook from './benchside_lines.py' with { type: 'text' };
import pytestPlugin from './benchside_pytest.py' with { type: 'text' };
import { measured, withoutCoverageRun } from './command';
import { COVERAGE_PY } from './pins';
import sitecustomize from './sitecustomize.py' with { type: 'text' };
import summarise from './summarise.py' with { type: 'text' };
import { linesOf, readSummary, warningsOf } from './summary';

/** How benchside_lines.py learns which test is running. */
export const PYTHON_RUNNERS: ReadonlyMap<Runner, string> = new Map([
  [pytest, 'pytest'],
  [unittest, 'unittest'],
  [django, 'unittest'],
  [sympy, 'sympy'],
]);

/** It is on the module path of the tests, so it holds no name that a task could want. */
const HOOKS = `${TOOLS_FOLDER}/lines`;
const DATA = `${TOOLS_FOLDER}/lines-data`;

/** Measures with a copy of coverage.py that the task cannot see. */
export const measurePython: Meter = async (warm, order, { paths, cacheFolder }, job) => {
  const { suite, selection } = order;
  const { sandbox } = warm;
  const { signal } = job;
  const runner = requireRunner(suite);
  const [first = { argv: [] }] = runner.invocation(suite.facts, selection).commands;
  const argv = withoutCoverageRun(first.argv, 'python');
  const platform = await platformOfTests(sandbox, suite, { ...first, argv }, signal);
  const { python } = platform;
  if (!python || !COVERAGE_PY.wheelFor(platform)) {
    const found = python ? `Python ${python.major}.${python.minor}` : 'no Python on its path';
    throw new BenchError(
      'tool-unsupported',
      `Line coverage needs Python 3.5 or later, and this task has ${found}.`,
      {
        remedy: 'Run the tests without coverage.',
      },
    );
  }

  const sources = paths.filter((path) => path.endsWith('.py'));
  const root = suite.plan.apart?.solverRoot ?? suite.attempt.record.root;
  const tool = await provideTool(COVERAGE_PY, { sandbox, platform }, cacheFolder, job);
  const include = [`${HOOKS}/nothing`, ...sources.flatMap((path) => patternsFor(posix.join(root, path)))];
  await install(
    sandbox,
    { runner: PYTHON_RUNNERS.get(runner), tool, data: DATA, root, paths: sources, include },
    job,
  );
  const invoked = await invoke(
    warm,
    { ...order, adapt: (command) => measured(command, HOOKS, python.executable) },
    job,
  );

  job.progress('Reading the coverage');
  const args = inEnvironment([python.executable, '-I', `${HOOKS}/benchside-summarise.py`]);
  const script = { purpose: 'read the coverage data', text: 'exec "$@"', args };
  const summary = readSummary((await runScript(sandbox, script, { cwd: '/', signal })).toString(), sources);
  return {
    ...invoked,
    tool: 'coverage.py',
    warnings: warningsOf(summary),
    linesOf: (tests) => linesOf(summary, tests, suite.facts.ids),
  };
};

/** They also match copies that an installation has made. With no pattern at all, everything would be measured. */
function patternsFor(file: string): string[] {
  const [folder, name] = file
    .replace(/[^\w./-]/g, '?')
    .split('/')
    .slice(-2);
  return [`*/${folder}/${name}`, `*/*-packages/${name}`];
}

async function install(sandbox: Sandbox, order: object, { signal }: Job): Promise<void> {
  const text = 'rm -rf "$1" "$2" && mkdir -m 1777 "$2"';
  const script = { purpose: 'make a folder for the coverage data', text, args: [HOOKS, DATA] };
  await runScript(sandbox, script, { user: ROOT_USER, cwd: '/', signal });
  const files = {
    'order.json': JSON.stringify(order),
    'sitecustomize.py': sitecustomize,
    'benchside_lines.py': hook,
    'benchside_pytest.py': pytestPlugin,
    'benchside-summarise.py': summarise,
  };
  await writeFiles(
    sandbox,
    Object.entries(files).map(([name, content]) => [`${HOOKS}/${name}`, textFile(content)]),
  );
}
