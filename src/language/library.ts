import { BenchError } from '../model/errors';
import type { Sandbox } from '../sandbox/sandbox';

const MAX_BYTES = 16 * 2 ** 20;
const TIMEOUT_MS = 30_000;

/** The text of a file that only the container has. Links are followed, as the server followed them. */
export async function readLibraryFile(sandbox: Sandbox, containerPath: string): Promise<string> {
  const text = `[ -f "$0" ] && PATH=/usr/bin:/bin:$PATH head -c ${MAX_BYTES + 1} "$0"`;
  const { exitCode, stdout } = await sandbox.exec(['sh', '-c', text, containerPath], {
    cwd: '/',
    timeoutMs: TIMEOUT_MS,
  });
  if (exitCode === 0 && stdout.length <= MAX_BYTES) return stdout.toString();
  const problem = exitCode === 0 ? 'is larger than 16 MB' : 'is not a readable file';
  throw new BenchError('unreadable-file', `${containerPath} ${problem} in the container.`, {
    remedy: 'Look at it in the container terminal.',
  });
}
