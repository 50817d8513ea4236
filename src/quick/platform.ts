import { posix } from 'node:path';
import { inEnvironment } from '../attempt/shell';
import type { Command } from '../runners/runner';
import type { Sandbox } from '../sandbox/sandbox';
import { findPlatform, type Platform } from '../tools/platform';
import runScript from './run.sh';
import type { Suite } from './suite';

const PROBE_TIMEOUT_MS = 60_000;
const STARTS_PYTHON = /^(?:(?:python|pypy)[\d.]*(?:\.exe)?|py\.?test(?:-3)?|runtests\.py|test)$/;

/** Runs a command as a warm container runs the tests, from the repository. Both of its streams come on stdout. */
export function amongTests({ argv, env = {}, cwd = '.' }: Command): string[] {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return inEnvironment(['sh', '-c', runScript, 'benchside', cwd, ...variables, ...argv]);
}

/**
 * What a tool would run on beside this command, in a warm container that has been built.
 * `wrapper` is a program that chooses the environment, such as `uv run`.
 */
export function platformOfTests(
  sandbox: Sandbox,
  { attempt }: Suite,
  { wrapper = [], ...command }: Command & { readonly wrapper?: readonly string[] },
  signal: AbortSignal,
): Promise<Platform> {
  const options = { cwd: attempt.record.root, signal, timeoutMs: PROBE_TIMEOUT_MS };
  return findPlatform(
    (probe) => sandbox.exec(amongTests({ ...command, argv: [...wrapper, ...probe] }), options),
    command.argv.find((word) => STARTS_PYTHON.test(posix.basename(word))),
  );
}
