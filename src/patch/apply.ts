import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BenchError } from '../model/errors';
import type { Changes, FileEntry, Files } from '../model/file';
import { git, type GitOptions, tryGit } from './git';
import { GIT_MODES, readBlobs } from './objects';
import { touchedPaths } from './parse';

/** No path reaches the disk, so the host's file system must have no say in which names are valid or equal. */
const LIKE_LINUX = [
  'ignoreCase=false',
  'precomposeUnicode=false',
  'protectNTFS=false',
  'protectHFS=false',
  'fileMode=true',
  'symlinks=true',
].flatMap((setting) => ['-c', `core.${setting}`]);

const EXACTLY = ['apply', '--cached', '--whitespace=nowarn'];
/** Line endings must match even so. */
const FIXING_WHITESPACE = ['-c', 'core.whitespace=cr-at-eol', 'apply', '--cached', '--whitespace=fix'];

export interface ApplyOptions {
  /** Paths whose changes are passed over. */
  readonly without?: readonly string[];
  readonly signal?: AbortSignal;
}

/**
 * Applies a patch as `git apply` does, to the index of a temporary repository. `base` holds the touched files
 * that exist. The result has every touched path, undefined where no file is left.
 */
export function applyPatch(patch: Buffer, base: Files, options: ApplyOptions = {}): Promise<Changes> {
  return applyWith(EXACTLY, patch, base, options);
}

/**
 * As `applyPatch`, but falls back on `--whitespace=fix`, and says whether it had to. FeatureBench makes its base
 * with that flag, which drops trailing spaces and blank last lines that its gold still expects.
 */
export async function applyLeniently(
  patch: Buffer,
  base: Files,
  options: ApplyOptions = {},
): Promise<{ changes: Changes; isExact: boolean }> {
  try {
    return { changes: await applyPatch(patch, base, options), isExact: true };
  } catch (error) {
    const changes = await applyWith(FIXING_WHITESPACE, patch, base, options).catch(() => undefined);
    if (!changes) throw error;
    return { changes, isExact: false };
  }
}

async function applyWith(
  command: readonly string[],
  patch: Buffer,
  base: Files,
  { without = [], signal }: ApplyOptions,
): Promise<Changes> {
  if (patch.toString('latin1').trim() === '') return new Map();
  const paths = touchedPaths(patch).filter((path) => !without.includes(path));
  const exclusions = without.map((path) => `--exclude=${path.replace(/[\\*?[]/g, '\\$&')}`);
  const repository = { cwd: await mkdtemp(join(tmpdir(), 'benchside-apply-')), signal };
  try {
    await git(['init', '--quiet', '--template='], repository);
    const touched = new Set(paths);
    await stage(
      [...base].filter(([path]) => touched.has(path)),
      repository,
    );
    const { exitCode, stderr } = await tryGit([...LIKE_LINUX, ...command, ...exclusions], {
      ...repository,
      stdin: patch,
    });
    if (exitCode !== 0) throw rejection(stderr);
    return new Map([...paths.map((path) => [path, undefined] as const), ...(await staged(repository))]);
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    await rm(repository.cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function stage(files: readonly [string, FileEntry][], repository: GitOptions): Promise<void> {
  if (files.length === 0) return;
  for (const [index, [, { content }]] of files.entries()) {
    await writeFile(join(repository.cwd, String(index)), content);
  }
  const hashed = await git(['hash-object', '-w', '--no-filters', '--stdin-paths'], {
    ...repository,
    stdin: files.map((_, index) => `${index}\n`).join(''),
  });
  const blobs = hashed.toString().split('\n');
  await git([...LIKE_LINUX, 'update-index', '-z', '--index-info'], {
    ...repository,
    stdin: files.map(([path, { kind }], index) => `${GIT_MODES[kind]} ${blobs[index]}\t${path}\0`).join(''),
  });
}

async function staged(repository: GitOptions): Promise<Map<string, FileEntry>> {
  const listing = (await git([...LIKE_LINUX, 'ls-files', '--stage', '-z'], repository)).toString();
  const entries = [...listing.matchAll(/(\d+) (\w+) \d\t([^\0]*)\0/g)];
  return readBlobs(
    entries.map(([, mode = '', blob = '', path = '']) => ({ path, mode, blob })),
    repository,
  );
}

function rejection(stderr: string): BenchError {
  const reasons = stderr.split('\n').filter((line) => line.trim() !== '');
  return new BenchError('patch-failed', 'The patch does not apply.', {
    details: reasons.map((line) => line.replace(/^(error|fatal): /, '').replace(/ in index$/, '')),
    remedy: 'Check that it is a complete unified diff, made against the files that this task starts from.',
  });
}
