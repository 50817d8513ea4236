import { setTimeout as sleep } from 'node:timers/promises';
import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';
import type { Environment } from '../../model/task';
import { writeFiles } from '../../sandbox/files';
import { ROOT_USER, type ExecOptions, type ExecResult, type Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import type { TaskFolder } from './folder';
import furnishScript from './furnish.sh';
import shellScript from './shell.sh';
import type { ContainerPlan } from './task';
import { expandVariables } from './variables';

/** The environment to start, with the host's variables filled in, and on the phase's network if it names one. */
export function environmentOf(
  { environment, templates }: ContainerPlan,
  network: Environment['network'] | undefined,
  job: Job,
): Environment {
  const env = { ...environment.env, ...expandVariables(templates, job) };
  return { ...environment, env, network: network ?? environment.network };
}

/** Gives a fresh container the folders and files that Harbor would mount or upload. */
export async function furnish(
  sandbox: Sandbox,
  folder: TaskFolder,
  { mounts, seedsWorkdir, ignoredComposeKeys }: ContainerPlan,
  job: Job,
): Promise<void> {
  if (ignoredComposeKeys.length > 0) {
    const message = `These settings of the task's compose file are not applied: ${ignoredComposeKeys.join(', ')}.`;
    job.warn({ code: 'compose-ignored', message });
  }
  const args = mounts.map(({ containerPath }) => containerPath);
  const script = { purpose: "make the task's folders", text: furnishScript, args };
  await runScript(sandbox, script, { user: ROOT_USER, signal: job.signal });

  const seed = seedsWorkdir ? [{ source: 'environment', containerPath: sandbox.workdir }] : [];
  const copies = await Promise.all(
    [...mounts, ...seed].map(({ source, containerPath }) => folder.copy(source, containerPath)),
  );
  const files = copies.flatMap((copy) => [...copy]);
  if (files.length > 0) await writeFiles(sandbox, files);
}

/** Runs shell text that the task supplies as a command. */
export function runCommand(sandbox: Sandbox, command: string, options: ExecOptions): Promise<ExecResult> {
  return sandbox.exec(['sh', '-c', shellScript, 'benchside', command], options);
}

/** Waits as Docker does: failures count only once the start period is over. */
export async function awaitHealth(
  sandbox: Sandbox,
  check: ContainerPlan['healthcheck'],
  job: Job,
  options?: ExecOptions,
): Promise<void> {
  if (!check) return;
  job.progress("Waiting for the task's health check");
  const { signal } = job;
  const timeoutMs = check.timeout_sec * 1000;
  const startPeriodEnd = Date.now() + check.start_period_sec * 1000;
  for (let failures = 0; ;) {
    const isStarting = Date.now() < startPeriodEnd;
    const result = await runCommand(sandbox, check.command, { ...options, timeoutMs, signal });
    if (result.exitCode === 0 && !result.timedOut) return;
    if (!isStarting && ++failures >= check.retries) {
      throw new BenchError('unhealthy-container', `The task's health check failed: ${check.command}`, {
        details: lastLines(`${result.stdout.toString()}${result.stderr.toString()}`),
        remedy: 'Check that the image starts the services that the task needs, and has the memory for them.',
      });
    }
    const pauseMs = (isStarting ? check.start_interval_sec : check.interval_sec) * 1000;
    await sleep(pauseMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
}

/** The end of some output, as an error's details. */
export function lastLines(text: string | undefined): string[] {
  return (text ?? '').slice(-4000).split(/\r?\n/).filter(Boolean).slice(-10);
}
