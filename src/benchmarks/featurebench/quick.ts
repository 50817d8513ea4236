import { BenchError } from '../../model/errors';
import { commandsOf } from '../../runners/command';
import { runScript } from '../../sandbox/script';
import type { QuickPlan } from '../quick-plan';
import { type FeatureTask, ROOT } from './task';
import { Testbed } from './testbed';

const SOLVER_ROOT = '/opt/.benchside/solver';

/** From a copy, since pip would otherwise reuse the build folder, and with it files that have been deleted. */
const INSTALL = `rm -rf /tmp/benchside-install && cp -a ${SOLVER_ROOT} /tmp/benchside-install &&
  pip install /tmp/benchside-install || exit`;

export function quickPlan({ environment, spec }: FeatureTask): QuickPlan {
  const plan = {
    environment: { ...environment, user: 'root', network: 'public' },
    failToPass: [spec.failToPass[0]],
    passToPass: spec.passToPass,
    listsFiles: true,
    commands: commandsOf(spec.settings.testCommand),
  } as const;
  if (spec.level === 1) return plan;

  // The tests run in the complete repository, against the solver's package as pip installs it.
  return {
    ...plan,
    build: { script: INSTALL, follows: () => true },
    apart: {
      solverRoot: SOLVER_ROOT,
      async ready(sandbox, { signal }) {
        const move = {
          purpose: "set the solver's files aside",
          text: 'cp -a "$@"',
          args: [ROOT, SOLVER_ROOT],
        };
        await runScript(sandbox, move, { signal });
        const testbed = new Testbed(sandbox, signal);
        await testbed.restore();
        const refusal = await testbed.apply(spec.testPatch);
        if (!refusal) return;
        throw new BenchError('test-patch-failed', `The hidden test could not be put in place: ${refusal}.`, {
          remedy: 'Check that the image is the one this task was made for.',
        });
      },
    },
  };
}
