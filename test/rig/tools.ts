import { spawn, type SpawnOptions } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { lock } from 'proper-lockfile';

export const CHECKOUT = resolve(__dirname, '../..');

/** A folder that outlives the checkout, for what is slow to download or build. */
export function cacheFolder(...parts: string[]): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'benchside-test', ...parts);
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** The path of a cached file or folder. `make` creates it once, even among concurrent runs. */
export async function cached(name: string, make: (path: string) => Promise<unknown>): Promise<string> {
  const path = join(cacheFolder(), name);
  // A marker rather than a rename, because environments record the path they were made at.
  const marker = `${path}.done`;
  const isMade = () => existsSync(marker) && existsSync(path);
  if (isMade()) return path;
  mkdirSync(dirname(path), { recursive: true });
  const retries = { retries: 1800, factor: 1, minTimeout: 1000 };
  const release = await lock(path, { realpath: false, stale: 60_000, retries });
  try {
    if (!isMade()) {
      await rm(marker, { force: true });
      await rm(path, { recursive: true, force: true });
      await make(path);
      await writeFile(marker, '');
    }
    return path;
  } finally {
    await release();
  }
}

export interface Finished {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program to its end. A nonzero exit is a result. */
export async function capture(command: string, args: string[], options?: SpawnOptions): Promise<Finished> {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '' };
  child.stdout?.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const [status] = await once(child, 'close');
  return { status, ...output };
}

/** Returns what the program printed on stdout, and rejects with its output if it fails. */
export async function run(command: string, args: string[], options?: SpawnOptions): Promise<string> {
  const { status, stdout, stderr } = await capture(command, args, options);
  if (status === 0) return stdout;
  const output = `${stdout.slice(-4000)}${stderr.slice(-4000)}`;
  throw new Error(`\`${[command, ...args].join(' ')}\` ended with status ${status}.\n${output}`.trim());
}

/** The path of the first of these programs that is installed. */
export function findProgram(...names: string[]): string | undefined {
  // Debian leaves sbin out of an ordinary user's PATH.
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => suffixes.map((suffix) => join(folder, name + suffix))))
    .find((path) => existsSync(path));
}

/** Runs micromamba with conda-forge as its only channel. */
export async function micromamba(args: string[]): Promise<string> {
  const program = findProgram('micromamba');
  if (!program) {
    throw new Error(
      `Install micromamba (https://mamba.readthedocs.io), which is needed for: micromamba ${args.join(' ')}`,
    );
  }
  const env = { ...process.env, MAMBA_ROOT_PREFIX: cacheFolder('mamba'), CONDA_CHANNELS: 'conda-forge' };
  return run(program, args, { env });
}

/** The bin folder of a cached environment that holds one conda-forge package, such as `ruff=0.14`. */
export async function condaPackage(spec: string): Promise<string> {
  const prefix = await cached(spec.replace('=', '-'), (path) =>
    micromamba(['create', '-y', '-p', path, spec]),
  );
  return join(prefix, 'bin');
}

/** The bin folder of a cached Python 3.12 environment that holds these PyPI packages. */
export async function python312(packages: string[]): Promise<string> {
  const key = createHash('sha256').update(packages.toSorted().join('\n')).digest('hex').slice(0, 12);
  const prefix = await cached(`python312-${key}`, async (path) => {
    await micromamba(['create', '-y', '-p', path, 'python=3.12', 'pip']);
    if (packages.length > 0) await run(join(path, 'bin/python'), ['-m', 'pip', 'install', ...packages]);
  });
  return join(prefix, 'bin');
}
