import { ROOT_USER, type Sandbox } from '../sandbox/sandbox';
import { runScript } from '../sandbox/script';

/** Holds all that tools add to a container. It is on no search path. */
export const TOOLS_FOLDER = '/opt/.benchside/tools';

/** For what tools write as they run. */
export const SCRATCH_FOLDER = `${TOOLS_FOLDER}/scratch`;

/** Lets any user write in `SCRATCH_FOLDER`. */
export async function makeScratchFolder(sandbox: Sandbox, signal: AbortSignal): Promise<void> {
  const text = 'umask 022 && mkdir -p "$1" && chmod 1777 "$1"';
  const script = { purpose: 'make a folder for tools', text, args: [SCRATCH_FOLDER] };
  await runScript(sandbox, script, { user: ROOT_USER, cwd: '/', signal });
}

/** For a copy of a work container that is to be scored: no verifier may find what the solver did not put there. */
export async function removeTools(sandbox: Sandbox, signal: AbortSignal): Promise<void> {
  const script = { purpose: 'remove tools from the snapshot', text: 'rm -rf "$1"', args: [TOOLS_FOLDER] };
  await runScript(sandbox, script, { user: ROOT_USER, cwd: '/', signal });
}
