import type { Job } from '../../model/job';
import { textFile, writeFiles } from '../../sandbox/files';
import { ROOT_USER, type Sandbox } from '../../sandbox/sandbox';
import type { Workplace } from '../benchmark';
import activateScript from './activate.sh';
import { awaitHealth, furnish } from './container';
import { TaskFolder } from './folder';
import type { HarborSpec } from './task';
import { expandVariables } from './variables';
import { createRoot, findRoot } from './worktree';

/** Read by activate.sh. */
const VARIABLES_FOLDER = '/opt/.benchside-variables';

/** Readies the agent's container as Harbor does. Git history is left alone: it may be what the task is about. */
export async function prepareWorkplace(spec: HarborSpec, sandbox: Sandbox, job: Job): Promise<Workplace> {
  const { agent, config } = spec;
  const { signal } = job;
  const env = expandVariables(agent.templates, job);
  await furnish(sandbox, new TaskFolder(spec.hostPath), agent, job);
  // The check runs as the container's own user, whom a task that names another for its agent leaves as root.
  const user = config.agent.user === undefined ? undefined : (agent.environment.user ?? ROOT_USER);
  await awaitHealth(sandbox, agent.healthcheck, job, { user, env });

  const root = await findRoot(sandbox, signal);
  if (root !== sandbox.workdir) await createRoot({ sandbox, root, signal });

  const variables = Object.entries(env)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => [`${VARIABLES_FOLDER}/${name}`, textFile(value)] as const);
  if (variables.length === 0) return { root, submitsBinaries: true };
  await writeFiles(sandbox, variables);
  return { root, submitsBinaries: true, activation: activateScript };
}
