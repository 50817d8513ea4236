import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BenchError } from '../model/errors';
import type { FileEntry } from '../model/file';
import { git, type GitOptions, type GitResult, tryGit } from './git';
import { touchedPaths } from './parse';

const MODES: Record<FileEntry['kind'], string> = { file: '100644', executable: '100755', link: '120000' };
const KINDS = new Map(Object.entries(MODES).map(([kind, mode]) => [mode, kind as FileEntry['kind']]));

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
/**
 * FeatureBench makes its base with `--whitespace=fix`, which drops trailing spaces and blank last lines that its
 * gold still expects. Line endings must match even so.
 */
const FIXING_WHITESPACE = ['-c', 'core.whitespace=cr-at-eol', 'apply', '--cached', '--whitespace=fix'];

/**
 * Applies a patch as `git apply` does, to the index of a temporary repository. `base` holds the touched files
 * that exist. The result has every touched path, undefined where no file is left.
 */
export async function applyPatch(
  patch: Buffer,
  base: ReadonlyMap<string, FileEntry>,
  signal?: AbortSignal,
): Promise<Map<string, FileEntry | undefined>> {
  if (patch.toString('latin1').trim() === '') return new Map();
  const paths = touchedPaths(patch);
  const repository = { cwd: await mkdtemp(join(tmpdir(), 'benchside-apply-')), signal };
  try {
    await git(['init', '--quiet', '--template='], repository);
    const touched = new Set(paths);
    await stage(
      [...base].filter(([path]) => touched.has(path)),
      repository,
    );
    const apply = (flags: readonly string[]): Promise<GitResult> =>
      tryGit([...LIKE_LINUX, ...flags], { ...repository, stdin: patch });
    const exact = await apply(EXACTLY);
    if (exact.exitCode !== 0 && (await apply(FIXING_WHITESPACE)).exitCode !== 0)
      throw rejection(exact.stderr);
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
    stdin: files.map(([path, { kind }], index) => `${MODES[kind]} ${blobs[index]}\t${path}\0`).join(''),
  });
}

async function staged(repository: GitOptions): Promise<[string, FileEntry][]> {
  const listing = (await git([...LIKE_LINUX, 'ls-files', '--stage', '-z'], repository)).toString();
  const entries = [...listing.matchAll(/(\d+) (\w+) \d\t([^\0]*)\0/g)].flatMap(
    ([, mode = '', blob, path = '']) => {
      // A submodule is no file.
      const kind = KINDS.get(mode);
      return kind ? [{ kind, blob, path }] : [];
    },
  );
  const batch = await git(['cat-file', '--batch=%(objectsize)'], {
    ...repository,
    stdin: entries.map(({ blob }) => `${blob}\n`).join(''),
  });
  let offset = 0;
  return entries.map(({ kind, path }) => {
    const start = batch.indexOf('\n', offset) + 1;
    const end = start + Number(batch.toString('latin1', offset, start));
    offset = end + 1;
    return [path, { kind, content: batch.subarray(start, end) }];
  });
}

function rejection(stderr: string): BenchError {
  const reasons = stderr.split('\n').filter((line) => line.trim() !== '');
  return new BenchError('patch-failed', 'The patch does not apply.', {
    details: reasons.map((line) => line.replace(/^(error|fatal): /, '').replace(/ in index$/, '')),
    remedy: 'Check that it is a complete unified diff, made against the files that this task starts from.',
  });
}
