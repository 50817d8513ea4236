import { posix } from 'node:path';
import { inEnvironment } from '../attempt/shell';
import type { Command } from '../runners/runner';
import type { Sandbox } from '../sandbox/sandbox';
import { findPlatform, type Platform } from '../tools/platform';
import runScript from './run.sh';
import type { Suite } from './suite';

const PROBE_TIMEOUT_MS = 60_000;
const STARTS_PYTHON = /^(?:(?:python|pypy)[\d.]*(?:\.exe)?|py\.?test(?:-3)?|runtests\.py|test)$/;

/** What a tool would run on beside this command, in a warm container that has been built. */
export function platformOfTests(
  sandbox: Sandbox,
  { attempt }: Suite,
  { argv, env = {}, cwd = '.' }: Command,
  signal: AbortSignal,
): Promise<Platform> {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const options = { cwd: attempt.record.root, signal, timeoutMs: PROBE_TIMEOUT_MS };
  return findPlatform(
    (probe) =>
      sandbox.exec(inEnvironment(['sh', '-c', runScript, 'benchside', cwd, ...variables, ...probe]), options),
    argv.find((word) => STARTS_PYTHON.test(posix.basename(word))),
  );
}
