import { spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { BenchError, codeOf } from '../model/errors';

export interface GitOptions {
  readonly cwd: string;
  readonly stdin?: Buffer | string | AsyncIterable<Buffer | string>;
  readonly signal?: AbortSignal;
}

interface GitResult {
  readonly exitCode: number;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** `git apply` copies a file for each hunk. Left alone, glibc returns each copy to the kernel, which takes most of the time. */
const KEEP_MEMORY = { MALLOC_MMAP_THRESHOLD_: String(2 ** 25), MALLOC_TRIM_THRESHOLD_: String(2 ** 28) };

/** The user's configuration could change a patch's bytes, or run programs on a task's files. */
function isolatedEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(GIT_|XDG_CONFIG_HOME$|HOME$)/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
    LC_ALL: 'C',
    ...KEEP_MEMORY,
  };
}

/** Runs the host's Git. A nonzero exit is a result. */
export function tryGit(args: readonly string[], { cwd, stdin, signal }: GitOptions): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = spawn('git', args, { cwd, signal, env: isolatedEnvironment(), windowsHide: true });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));
    child.on('error', (error) => reject(codeOf(error) === 'ENOENT' ? noGit(cwd, error) : error));
    child.on('close', (code) =>
      resolve({
        exitCode: code ?? 1,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString(),
      }),
    );
    // Git may exit before it has read everything; its status says why.
    child.stdin.on('error', () => undefined);
    const input = Readable.from(stdin ?? '');
    input.pipe(child.stdin);
    input.on('error', (error) => {
      child.kill();
      reject(error);
    });
  });
}

/** Runs the host's Git, which must succeed, and returns what it printed. */
export async function git(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const { exitCode, stdout, stderr } = await tryGit(args, options);
  if (exitCode === 0) return stdout;
  throw new BenchError('git-failed', `Git failed in ${options.cwd}.`, {
    details: [`git ${args.join(' ')}`, ...stderr.trim().split('\n')],
    remedy: 'Check that the folder is writable, the disk has space, and Git is 2.32 or later.',
  });
}

function noGit(cwd: string, cause: unknown): BenchError {
  return new BenchError('no-git', `Could not start Git in ${cwd}.`, {
    remedy: 'Install Git 2.32 or later and put it on PATH.',
    cause,
  });
}
