import type { Job } from '../model/job';
import { ROOT_USER, type Sandbox } from '../sandbox/sandbox';
import { runScript } from '../sandbox/script';
import text from './scrub.sh';

/** Leaves a repository only HEAD and its past, and empties `answerFolders`. Returns the untracked paths. */
export async function scrub(
  sandbox: Sandbox,
  root: string,
  answerFolders: readonly string[],
  job: Job,
): Promise<string[]> {
  job.progress('Removing later commits from the repository');
  const purpose = 'remove later commits from the repository';
  const script = { purpose, text, args: [root, ...answerFolders] };
  const untracked = await runScript(sandbox, script, { user: ROOT_USER, signal: job.signal });
  return untracked.toString().split('\0').filter(Boolean);
}
