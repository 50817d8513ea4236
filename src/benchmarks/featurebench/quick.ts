import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';
import { commandsOf } from '../../runners/command';
import type { Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import type { Workplace } from '../benchmark';
import type { QuickPlan } from '../quick-plan';
import { activation } from './shell';
import { type FeatureTask, ROOT } from './task';
import { Testbed } from './testbed';

const SOLVER_ROOT = '/opt/.benchside-solver';

/** From a copy, since pip would otherwise reuse the build folder, and with it files that have been deleted. */
const INSTALL = `rm -rf /tmp/benchside-install && cp -a ${SOLVER_ROOT} /tmp/benchside-install &&
  pip install /tmp/benchside-install || exit`;

export function quickPlan(task: FeatureTask): QuickPlan {
  const { environment, spec } = task;
  const plan = {
    environment: { ...environment, user: 'root', network: 'public' },
    failToPass: [spec.failToPass[0]],
    passToPass: spec.passToPass,
    listsFiles: true,
    commands: commandsOf(spec.settings.testCommand),
  } as const;
  if (spec.level === 1) return plan;
  return {
    ...plan,
    build: { script: INSTALL, follows: () => true },
    apart: { solverRoot: SOLVER_ROOT, prepare: (sandbox, job) => prepareLevel2(task, sandbox, job) },
  };
}

/** The tests run in the complete repository, against the solver's package as pip installs it. */
async function prepareLevel2(task: FeatureTask, sandbox: Sandbox, { signal }: Job): Promise<Workplace> {
  const testbed = new Testbed(sandbox, signal);
  await testbed.removeFeature(task);
  const copy = { purpose: "set the solver's files aside", text: 'cp -a "$@"', args: [ROOT, SOLVER_ROOT] };
  await runScript(sandbox, copy, { signal });
  await testbed.commit();
  await testbed.restore();
  const refusal = await testbed.apply(task.spec.testPatch);
  if (!refusal) return { root: ROOT, activation: activation(task.spec.settings), submitsBinaries: false };
  throw new BenchError('test-patch-failed', `The hidden test could not be put in place: ${refusal}.`, {
    remedy: 'Check that the image is the one this task was made for.',
  });
}
