import { BenchError } from '../model/errors';
import type { ExecOptions, Sandbox } from './sandbox';

export interface Script {
  /** Completes "Could not …". */
  readonly purpose: string;
  readonly text: string;
  /** They reach the script as `"$@"`, never as shell text. */
  readonly args?: readonly string[];
  readonly shell?: 'sh' | 'bash';
}

/** Runs one of our own scripts, whose failure is broken infrastructure. Returns what it printed. */
export async function runScript(sandbox: Sandbox, script: Script, options?: ExecOptions): Promise<Buffer> {
  const { purpose, text, args = [], shell = 'sh' } = script;
  const { exitCode, stdout, stderr } = await sandbox.exec([shell, '-c', text, 'benchside', ...args], options);
  if (exitCode === 0) return stdout;
  const said = (stderr.length > 0 ? stderr : stdout).toString().trim();
  throw new BenchError('container-step-failed', `Could not ${purpose} (exit status ${exitCode}).`, {
    details: said.split('\n').filter(Boolean).slice(-10),
    remedy:
      'Check that the image is the one this task was made for, and that the engine has disk space left.',
  });
}
