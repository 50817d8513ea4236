import { StringDecoder } from 'node:string_decoder';
import type { Job } from '../../model/job';
import type { ExecOptions, ExecResult, Sandbox } from '../../sandbox/sandbox';
import followScript from './follow.sh';

interface TaskScript extends Pick<ExecOptions, 'user' | 'env' | 'timeoutMs'> {
  readonly path: string;
  readonly outputPath: string;
  /** Files to which the script sends output of its own accord. */
  readonly logPaths?: readonly string[];
}

/** Runs one of the task's scripts in the working directory, with its output live in the job's. */
export function followTaskScript(sandbox: Sandbox, script: TaskScript, job: Job): Promise<ExecResult> {
  const { path, outputPath, logPaths = [], ...options } = script;
  const decoder = new StringDecoder();
  return sandbox.exec(['sh', '-c', followScript, 'benchside', path, outputPath, ...logPaths], {
    ...options,
    signal: job.signal,
    onOutput: (chunk) => job.output(decoder.write(chunk)),
  });
}
