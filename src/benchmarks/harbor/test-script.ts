import type { Job } from '../../model/job';
import type { Log } from '../../model/score';
import { writeFiles } from '../../sandbox/files';
import { ROOT_USER, type Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import beforeTestsScript from './before-tests.sh';
import { TaskFolder } from './folder';
import { followTaskScript } from './follow';
import { collectLogs } from './logs';
import type { HarborSpec } from './task';

export const TEST_SCRIPT = 'tests/test.sh';
export const TEST_OUTPUT = 'test-stdout.txt';

/** Dated just before the tests start, to tell their reports from those that came with the image. */
export const RUN_MARKER = '/logs/.benchside-run';

const VERIFIER_FOLDER = '/logs/verifier';

export interface TestRun {
  readonly timedOut: boolean;
  readonly logs: readonly Log[];
}

interface TestOptions {
  /** `[verifier.env]`, expanded. */
  readonly env: Readonly<Record<string, string>>;
  /** More files to show live. */
  readonly logPaths?: readonly string[];
}

/** Runs `/tests/test.sh`. Its exit status means nothing; its result is in the logs. */
export async function runTestScript(
  spec: HarborSpec,
  sandbox: Sandbox,
  options: TestOptions,
  job: Job,
): Promise<TestRun> {
  const { signal } = job;
  const { user, timeout_sec } = spec.config.verifier;
  if (!spec.bundlesTests)
    await writeFiles(sandbox, await new TaskFolder(spec.hostPath).copy('tests', '/tests'));
  const script = { purpose: 'prepare for the tests', text: beforeTestsScript, args: [RUN_MARKER] };
  await runScript(sandbox, script, { user: ROOT_USER, signal });

  job.progress('Running the tests');
  const paths = { path: `/${TEST_SCRIPT}`, outputPath: `${VERIFIER_FOLDER}/${TEST_OUTPUT}` };
  const timeoutMs = timeout_sec * 1000;
  const { timedOut } = await followTaskScript(sandbox, { ...options, ...paths, user, timeoutMs }, job);

  const logs = await collectLogs(sandbox, { folder: VERIFIER_FOLDER, find: [VERIFIER_FOLDER] }, signal);
  return { timedOut, logs };
}
