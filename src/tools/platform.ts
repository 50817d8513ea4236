import type { ExecResult } from '../sandbox/sandbox';
import script from './platform.sh';

export interface Python {
  readonly executable: string;
  readonly major: number;
  readonly minor: number;
  /** As a wheel's name has it, such as `cp36m`, `cp311` or `cp313t`. Undefined unless it is CPython 3. */
  readonly abi?: string;
}

/** What decides which build of a tool a container needs. */
export interface Platform {
  /** As `uname -m` has it. */
  readonly machine: string;
  /** The 36 of glibc 2.36. Undefined with musl, or with no C library. */
  readonly glibcMinor?: number;
  /** The task's own interpreter. */
  readonly python?: Python;
}

/**
 * `run` must run its command in the task's environment, or the interpreter found is not the task's.
 * `program` is what starts the tests, if that is an interpreter or a script that names one.
 */
export async function findPlatform(
  run: (argv: string[]) => Promise<ExecResult>,
  program = '',
): Promise<Platform> {
  const printed = (await run(['sh', '-c', script, 'benchside', program])).stdout.toString();
  const abi = /^soabi=cpython-(3\d+[a-z]*)/m.exec(printed)?.[1];
  const glibc = /^libc=glibc 2\.(\d+)/m.exec(printed)?.[1];
  const [, executable, major, minor] = /^python=(\/.+)\nversion=(\d+)\.(\d+)$/m.exec(printed) ?? [];
  return {
    machine: /^machine=(\w+)$/m.exec(printed)?.[1] ?? 'unknown',
    glibcMinor: glibc ? Number(glibc) : undefined,
    python: executable
      ? { executable, major: Number(major), minor: Number(minor), abi: abi && `cp${abi}` }
      : undefined,
  };
}
