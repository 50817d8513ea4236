import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Changes, Files } from '../model/file';
import { git } from '../patch/git';
import { GIT_MODES, readBlobs } from '../patch/objects';
import type { Version } from './mirror/side';

const BRANCH = 'refs/heads/baseline';
/** Whatever the repository's own attributes say, files are compared as the bytes they are. */
const RAW_BYTES = '* -text -eol -filter -ident -working-tree-encoding\n';

/**
 * The files as they were when the attempt began, in a Git repository that neither the solver nor the container
 * can reach. Staging or committing anywhere else therefore never changes a submission.
 */
export class Baseline {
  private listing?: Promise<ReadonlyMap<string, Version>>;

  constructor(private readonly gitDir: string) {}

  async create(files: AsyncIterable<Changes>): Promise<void> {
    await initialise(this.gitDir, ['--bare']);
    await this.git(['fast-import', '--quiet', '--done'], commitStream(BRANCH, files));
    await this.git(['read-tree', BRANCH]);
  }

  versions(): Promise<ReadonlyMap<string, Version>> {
    this.listing ??= this.git(['ls-tree', '-r', '-z', BRANCH]).then((listing) => {
      const entries = listing.toString().matchAll(/(\d+) blob (\w+)\t([^\0]+)\0/g);
      return new Map([...entries].map(([, mode, blob, path = '']) => [path, `${mode} ${blob}` as const]));
    });
    return this.listing;
  }

  /** Paths that the baseline lacks are left out. */
  async read(paths: readonly string[]): Promise<Files> {
    const versions = await this.versions();
    const entries = paths.flatMap((path) => {
      const [mode, blob] = versions.get(path)?.split(' ') ?? [];
      return mode && blob ? [{ path, mode, blob }] : [];
    });
    return readBlobs(entries, { cwd: this.gitDir });
  }

  /** The patch that makes these changes. */
  async diff(changes: Changes): Promise<Buffer> {
    if (changes.size === 0) return Buffer.alloc(0);
    const commit = await this.git(['fast-import', '--quiet', '--done'], commitStream(undefined, [changes]));
    return this.git(['diff-tree', '-p', '--binary', '--no-renames', BRANCH, commit.toString().trim()]);
  }

  /** The paths in `folder` that the baseline has or that Git does not ignore. */
  async list(folder: string): Promise<string[]> {
    const command = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--exclude=__pycache__'];
    const listing = await git([`--git-dir=${this.gitDir}`, '--work-tree=.', ...command], { cwd: folder });
    return listing.toString().split('\0').filter(Boolean);
  }

  /** Gives `folder` a repository of its own whose one commit is the baseline, for the editor's Git view. */
  async cloneInto(folder: string): Promise<void> {
    const gitDir = join(folder, '.git');
    await initialise(folder, [], gitDir);
    const run = (...args: string[]): Promise<Buffer> => git(args, { cwd: folder });
    await run('config', 'core.autocrlf', 'false');
    await run('fetch', '--quiet', '--update-head-ok', this.gitDir, `${BRANCH}:${BRANCH}`);
    await run('reset', '--quiet');
  }

  private git(args: readonly string[], stdin?: string | AsyncIterable<Buffer | string>): Promise<Buffer> {
    return git(['--git-dir=.', ...args], { cwd: this.gitDir, stdin });
  }
}

async function initialise(folder: string, flags: readonly string[], gitDir = folder): Promise<void> {
  await mkdir(join(gitDir, 'info'), { recursive: true });
  await git(['init', '--quiet', '--template=', '--initial-branch=baseline', ...flags], { cwd: folder });
  await writeFile(join(gitDir, 'info', 'attributes'), RAW_BYTES);
}

/** Input for `git fast-import`. With no `branch`, the commit follows the baseline, and only its id is printed. */
async function* commitStream(
  branch: string | undefined,
  batches: AsyncIterable<Changes> | Iterable<Changes>,
): AsyncGenerator<Buffer | string> {
  const scratch = 'refs/heads/scratch';
  const seconds = branch ? Math.floor(Date.now() / 1000) : 0;
  yield `commit ${branch ?? scratch}\nmark :1\ncommitter Benchside <> ${seconds} +0000\ndata 8\nBaseline\n`;
  if (!branch) yield `from ${BRANCH}\n`;
  const quote = (path: string): string => `"${path.replace(/["\\]/g, '\\$&')}"`;
  for await (const changes of batches) {
    // Deletions go first, or they would take away a folder or file that has just replaced them.
    for (const [path, entry] of changes) if (!entry) yield `D ${quote(path)}\n`;
    for (const [path, entry] of changes) {
      if (!entry) continue;
      yield* [
        `M ${GIT_MODES[entry.kind]} inline ${quote(path)}\ndata ${entry.content.length}\n`,
        entry.content,
        '\n',
      ];
    }
  }
  // Resetting the scratch branch to nothing keeps it from being written, so diffs may run side by side.
  yield branch ? '\ndone\n' : `\nget-mark :1\nreset ${scratch}\n\ndone\n`;
}
