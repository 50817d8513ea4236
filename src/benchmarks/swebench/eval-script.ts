import { StringDecoder } from 'node:string_decoder';
import { BenchError } from '../../model/errors';
import type { Job } from '../../model/job';
import { ROOT_USER, type Sandbox } from '../../sandbox/sandbox';

export const SCRIPT_PATH = '/eval.sh';

const PREAMBLE = ['#!/bin/bash', 'set -uxo pipefail'];
const END_MARKER = '>>>>> End Test Output';
const STATUS = 'SWEBENCH_TEST_EXIT_CODE';
const MOST_MB = 256;

/** A row's script as the harness runs it: with a fixed preamble, and printing the exit status of the tests. */
export function runnable(evalScript: string): string {
  const lines = evalScript
    .trim()
    .split('\n')
    .filter((line) => !PREAMBLE.includes(line));
  const end = lines.findIndex((line) => line.includes(END_MARKER));
  const recording = lines.map((line, index) =>
    index === end ? `${STATUS}=$?\n${line}\necho ">>>>> Test Exit Code: $${STATUS}"` : line,
  );
  return [...PREAMBLE, ...recording, ''].join('\n');
}

/** Runs the script at `SCRIPT_PATH`, and shows its output live. Its own exit status means nothing. */
export async function runEvalScript(
  sandbox: Sandbox,
  timeoutMs: number,
  job: Job,
): Promise<{ log: string; timedOut: boolean }> {
  const decoder = new StringDecoder();
  let log = '';
  let isCut = false;
  // The markers come on stderr and most results on stdout. Only a shared pipe keeps them in order.
  const { timedOut } = await sandbox.exec(['sh', '-c', `exec /bin/bash ${SCRIPT_PATH} 2>&1`], {
    user: ROOT_USER,
    timeoutMs,
    signal: job.signal,
    discardsOutput: true,
    onOutput(chunk) {
      isCut ||= log.length > MOST_MB * 1e6;
      if (isCut) return;
      const text = decoder.write(chunk);
      log += text;
      job.output(text);
    },
  });
  log += decoder.end();
  // The harness ends its log with this line, by which a saved log is known to have timed out.
  if (timedOut) return { log: `${log}\n\nTimeout error: ${timeoutMs / 1000} seconds exceeded.`, timedOut };
  if (!isCut) return { log, timedOut };
  throw new BenchError(
    'log-too-large',
    `The tests printed more than ${MOST_MB} MB, which is too much to grade.`,
    {
      remedy: 'Remove what the patch prints for debugging, and score again.',
    },
  );
}
