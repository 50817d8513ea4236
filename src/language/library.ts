import { BenchError } from '../model/errors';
import type { Sandbox } from '../sandbox/sandbox';

const MAX_BYTES = 16 * 2 ** 20;
const TIMEOUT_MS = 30_000;

export interface LibraryEntry {
  readonly isFolder: boolean;
  readonly size: number;
  readonly modifiedMs: number;
}

/** Files that only the container has, as its user sees them. Links are followed, as a server follows them. */
export class Library {
  constructor(private readonly sandbox: Sandbox) {}

  async stat(containerPath: string): Promise<LibraryEntry> {
    const printed = await this.run(`stat -L -c '%s %Y %A' "$0"`, containerPath);
    const [size, seconds, mode = ''] = printed.toString().split(' ');
    return { isFolder: mode.startsWith('d'), size: Number(size), modifiedMs: Number(seconds) * 1000 };
  }

  /** The names of folders end in a slash. */
  async list(containerPath: string): Promise<string[]> {
    const printed = await this.run('cd "$0" && { ls -1ALp || :; }', containerPath);
    return printed.toString().split('\n').filter(Boolean);
  }

  async read(containerPath: string): Promise<Buffer> {
    const content = await this.run(`[ -f "$0" ] && head -c ${MAX_BYTES + 1} "$0"`, containerPath);
    if (content.length <= MAX_BYTES) return content;
    throw unreadable(`${containerPath} is larger than 16 MB.`);
  }

  private async run(text: string, containerPath: string): Promise<Buffer> {
    const argv = ['sh', '-c', `PATH=/usr/bin:/bin:$PATH; ${text}`, containerPath];
    const { exitCode, stdout } = await this.sandbox.exec(argv, { cwd: '/', timeoutMs: TIMEOUT_MS });
    if (exitCode === 0) return stdout;
    throw unreadable(`${containerPath} cannot be read in the container.`);
  }
}

function unreadable(message: string): BenchError {
  return new BenchError('unreadable-file', message, { remedy: 'Look at it in the container terminal.' });
}
