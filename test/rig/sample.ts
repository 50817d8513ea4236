import { join } from 'node:path';
import { CHECKOUT, run } from './tools';

export const CLI = join(CHECKOUT, 'dist/cli.js');

export interface OpenedAttempt {
  readonly attempt: string;
  readonly folder: string;
  readonly container: string;
  readonly workspace: string;
}

/** Opens the sample with its flawed patch through the built command, showing its progress. */
export async function openSample(env?: NodeJS.ProcessEnv): Promise<OpenedAttempt> {
  const args = [CLI, 'open', 'sample', '--patch', 'media/sample/flawed.patch', '--no-editor', '--json'];
  return JSON.parse(
    await run(process.execPath, args, {
      cwd: CHECKOUT,
      env: { ...process.env, ...env },
      stdio: ['ignore', 'pipe', 'inherit'],
    }),
  );
}

/** Leaves nothing of a temporary BENCHSIDE_HOME on the engine, which may be the user's own. */
export async function deleteAttempts(home: string): Promise<void> {
  const env = { ...process.env, BENCHSIDE_HOME: home };
  const benchside = (...args: string[]) => run(process.execPath, [CLI, ...args], { env });
  const { attempts } = JSON.parse(await benchside('attempts', '--json'));
  for (const { id } of attempts) await benchside('delete', id);
  await benchside('clean');
}
