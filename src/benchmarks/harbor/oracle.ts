import type { Job, Warning } from '../../model/job';
import { writeFiles } from '../../sandbox/files';
import type { Sandbox } from '../../sandbox/sandbox';
import { TaskFolder } from './folder';
import { followTaskScript } from './follow';
import type { HarborSpec } from './task';
import { expandVariables } from './variables';

export const SOLVE_SCRIPT = 'solution/solve.sh';

/** Runs the task's reference solution. Harbor verifies whatever it leaves, so its failure is only a warning. */
export async function runOracle(spec: HarborSpec, sandbox: Sandbox, job: Job): Promise<Warning[]> {
  const { agent, solution } = spec.config;
  const variables = { ...spec.agent.templates, DEBIAN_FRONTEND: 'noninteractive', ...solution.env };
  const env = expandVariables(variables, job);
  job.progress('Running the reference solution');
  await writeFiles(sandbox, await new TaskFolder(spec.hostPath).copy('solution', '/solution'));
  const { exitCode, timedOut } = await followTaskScript(
    sandbox,
    {
      path: `/${SOLVE_SCRIPT}`,
      outputPath: '/logs/agent/oracle.txt',
      user: agent.user,
      env,
      timeoutMs: agent.timeout_sec ? agent.timeout_sec * 1000 : undefined,
    },
    job,
  );
  if (exitCode === 0 && !timedOut) return [];
  const how = timedOut ? `was stopped after ${agent.timeout_sec} s` : `exited with status ${exitCode}`;
  return [{ code: 'solution-failed', message: `${SOLVE_SCRIPT} ${how}.` }];
}
