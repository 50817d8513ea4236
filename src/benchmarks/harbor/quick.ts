import { posix } from 'node:path';
import type { Job } from '../../model/job';
import type { Environment } from '../../model/task';
import { commandsOf } from '../../runners/command';
import { pytestArgumentsAt } from '../../runners/python/pytest';
import { noQuickRuns, type QuickPlan } from '../quick-plan';
import { TaskFolder } from './folder';
import type { HarborTask } from './task';
import { TEST_SCRIPT } from './test-script';
import { expandVariables } from './variables';

const TESTS = '/tests';
const TEST_FILE = /\/(?:test_[^/]*|[^/]*_test)\.py$/;

/** The solver's container, as the verifier's user and on its network. */
export function verifierEnvironment({ environment, spec }: HarborTask): Environment {
  const { user, network_mode } = spec.config.verifier;
  const own = (spec.separateVerifier ?? spec.agent).environment;
  return { ...environment, user: user ?? own.user, network: network_mode ?? own.network };
}

/** Serves the usual verifier: some set-up, and then one pytest command for files in /tests. */
export async function quickPlan(task: HarborTask, job: Job): Promise<QuickPlan> {
  const { id, spec } = task;
  if (spec.separateVerifier) throw noQuickRuns(id, 'they run in a container of their own');
  const folder = new TaskFolder(spec.hostPath);
  const script = ((await folder.text(TEST_SCRIPT)) ?? '').replaceAll('\r\n', '\n').replaceAll('\\\n', ' ');
  const lines = script.split('\n');
  const runs = lines.flatMap((line, index) =>
    commandsOf(line.replace(/\$\{?TEST_DIR\}?/g, TESTS))
      .filter(({ argv }) => pytestArgumentsAt(argv) > 0)
      .map((command) => ({ command, index, isNested: /^\s/.test(line) })),
  );
  const [run, another] = runs;
  if (!run || another || run.isNested || run.command.argv.some((word) => /[$`*]/.test(word)))
    throw noQuickRuns(id, `${TEST_SCRIPT} does not run them with one plain pytest command`);

  const outsideFiles = await folder.copy('tests', TESTS);
  const targets = run.command.argv.map((word) => posix.normalize(word));
  const isWanted = (path: string): boolean =>
    targets.includes(path) ||
    (TEST_FILE.test(path) && targets.some((t) => path.startsWith(posix.join(t, '/'))));
  const failToPass = [...outsideFiles.keys()].filter((path) => path.endsWith('.py') && isWanted(path));
  if (failToPass.length === 0) throw noQuickRuns(id, `${TEST_SCRIPT} names no test file in ${TESTS}`);

  const environment = verifierEnvironment(task);
  return {
    environment: {
      ...environment,
      env: { ...environment.env, ...expandVariables(spec.config.verifier.env, job) },
    },
    failToPass,
    passToPass: [],
    listsFiles: true,
    outsideFiles,
    commands: [run.command],
    // The set-up may well run the solver's program.
    build: { script: lines.slice(0, run.index).join('\n'), follows: () => true },
  };
}
