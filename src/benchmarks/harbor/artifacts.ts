import { posix } from 'node:path';
import type { Job, Warning } from '../../model/job';
import { ROOT_USER, type Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import artifactScript from './artifact.sh';
import type { TaskConfig } from './config';
import { runCommand } from './container';

export const ARTIFACTS_FOLDER = '/logs/artifacts';

/** Runs `[[verifier.collect]]` in the agent's container. As in Harbor, a failed hook stops nothing. */
export async function runCollectHooks(config: TaskConfig, agent: Sandbox, job: Job): Promise<Warning[]> {
  const warnings: Warning[] = [];
  for (const { command, user, timeout_sec } of config.verifier.collect) {
    job.progress('Collecting artifacts');
    const options = { user, timeoutMs: timeout_sec * 1000, signal: job.signal };
    const { exitCode, timedOut } = await runCommand(agent, command, options);
    if (exitCode === 0 && !timedOut) continue;
    const how = timedOut ? 'timed out' : `exited with status ${exitCode}`;
    warnings.push({ code: 'collect-failed', message: `The collect hook \`${command}\` ${how}.` });
  }
  return warnings;
}

/** Puts each artifact at the same path in the verifier's container, which sees nothing else of the work. */
export async function carryArtifacts(
  config: TaskConfig,
  from: Sandbox,
  to: Sandbox,
  { signal }: Job,
): Promise<void> {
  const step = async (sandbox: Sandbox, ...args: string[]): Promise<string> => {
    const script = { purpose: 'copy an artifact', text: artifactScript, args };
    return (await runScript(sandbox, script, { user: ROOT_USER, signal })).toString();
  };
  const artifacts = new Map([
    [ARTIFACTS_FOLDER, []],
    ...config.artifacts.map(({ source, exclude }) => [posix.resolve('/', source), exclude] as const),
  ]);
  for (const [path, exclude] of artifacts) {
    const kind = await step(from, 'kind', path);
    if (kind !== 'folder' && kind !== 'file') continue;
    await step(to, kind, path);
    await to.upload('/', await from.download([path], signal));
    if (kind === 'folder') await step(to, 'exclude', path, ...exclude);
  }
}
