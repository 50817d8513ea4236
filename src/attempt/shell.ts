import { type Workplace } from '../benchmarks/benchmark';
import { textFile, writeFiles } from '../sandbox/files';
import { ROOT_USER, type Sandbox } from '../sandbox/sandbox';
import { runScript } from '../sandbox/script';
import profile from './shell-profile.sh';
import shell from './shell.sh';

const HOME = '/opt/.benchside';

export const TERMINAL_COMMAND: readonly string[] = ['sh', `${HOME}/shell.sh`, 'terminal'];

/** Runs `argv` with the variables that the terminal has. */
export function inEnvironment(argv: readonly string[]): string[] {
  return ['sh', `${HOME}/shell.sh`, 'run', ...argv];
}

/** Sets a prepared sandbox up for the two above. Returns the `uid:gid` of its user. */
export async function installShell(
  sandbox: Sandbox,
  workplace: Workplace,
  signal: AbortSignal,
): Promise<string> {
  await writeFiles(sandbox, [
    [`${HOME}/shell.sh`, textFile(shell)],
    [`${HOME}/profile.sh`, textFile(profile)],
    [`${HOME}/activate.sh`, textFile(`${workplace.activation ?? ''}\n`)],
  ]);
  const purpose = "activate the task's environment";
  await runScript(
    sandbox,
    { purpose, text: 'mkdir -m 1777 "$1"', args: [`${HOME}/state`] },
    { user: ROOT_USER, signal },
  );
  const owner = await runScript(
    sandbox,
    { purpose, text: shell, args: ['capture'] },
    { cwd: workplace.root, signal },
  );
  return owner.toString().trim();
}
