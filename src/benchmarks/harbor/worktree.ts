import { posix } from 'node:path';
import type { FileEntry } from '../../model/file';
import { applyPatch } from '../../patch/apply';
import { touchedPaths } from '../../patch/parse';
import { readFiles, writeFiles } from '../../sandbox/files';
import { ROOT_USER, type ExecOptions, type Sandbox } from '../../sandbox/sandbox';
import { runScript } from '../../sandbox/script';
import findRootScript from './find-root.sh';
import ownerScript from './owner.sh';
import placeFilesScript from './place-files.sh';

const STAGING = '/tmp/benchside-patch';

/** The solver's folder, and who works in it. */
interface Worktree extends Pick<ExecOptions, 'user' | 'signal'> {
  readonly sandbox: Sandbox;
  readonly root: string;
}

/** The folder that is mirrored and that patches apply in. Never `/`, which holds the whole system. */
export async function findRoot(sandbox: Sandbox, signal: AbortSignal): Promise<string> {
  const workdir = posix.resolve('/', sandbox.workdir);
  if (workdir !== '/') return workdir;
  const script = { purpose: 'find the folder to work in', text: findRootScript };
  return (await runScript(sandbox, script, { signal })).toString().trim();
}

export function createRoot(worktree: Worktree): Promise<void> {
  return placeFiles(worktree, new Map());
}

/** Uses the host's Git, since the image may have none. Rejects with `patch-failed`. */
export async function patchWorktree(worktree: Worktree, patch: Buffer): Promise<void> {
  const { sandbox, root, signal } = worktree;
  const paths = touchedPaths(patch).map((path) => posix.join(root, posix.resolve('/', path)));
  const found = await readFiles(sandbox, paths, signal);
  const base = new Map([...found].map(([path, entry]) => [posix.relative(root, path), entry]));
  await placeFiles(worktree, await applyPatch(patch, base, { signal }));
}

async function placeFiles(
  { sandbox, root, user, signal }: Worktree,
  changes: ReadonlyMap<string, FileEntry | undefined>,
): Promise<void> {
  // Deletions go first, so that a file can take the place of a folder.
  const steps = [...changes].sort(([, a], [, b]) => Number(Boolean(a)) - Number(Boolean(b)));
  const staged = steps.flatMap(([, entry], index) =>
    entry ? [[`${STAGING}/${index}`, entry] as const] : [],
  );
  if (staged.length > 0) await writeFiles(sandbox, staged);

  const whoami = { purpose: "find the task's user", text: ownerScript };
  const owner = (await runScript(sandbox, whoami, { user, signal })).toString();
  const args = [owner, root, STAGING, ...steps.map(([path]) => path)];
  const script = { purpose: `write to ${root}`, text: placeFilesScript, args };
  await runScript(sandbox, script, { user: ROOT_USER, signal });
}
