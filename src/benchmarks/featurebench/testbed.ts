import { BenchError } from '../../model/errors';
import { runScript } from '../../sandbox/script';
import type { Sandbox } from '../../sandbox/sandbox';
import { type FeatureTask, ROOT } from './task';
import steps from './testbed.sh';
import { withheldTests } from './variants';

export const APPLY = ['git', 'apply', '--whitespace=fix'];

const NEWLINE = Buffer.from('\n');
const MOST_ERRORS = 6;

export function isBlank(patch: Buffer | string): boolean {
  return patch.toString().trim() === '';
}

/** Git's reasons, from what it printed. */
export function refusalIn(output: string): string | undefined {
  return output
    .match(/(?<=^(?:error|fatal): ).*/gm)
    ?.slice(0, MOST_ERRORS)
    .join('; ');
}

/** The repository in a task's container, and what the harness does to it for both work and scoring. */
export class Testbed {
  constructor(
    private readonly sandbox: Sandbox,
    private readonly signal: AbortSignal,
  ) {}

  /** Leaves what a solver starts from, not yet committed. Returns Git's reason if the mask did not apply. */
  async removeFeature(task: FeatureTask): Promise<string | undefined> {
    const { repo, spec } = task;
    if (spec.level === 2) {
      await this.step('empty the repository', 'start_empty');
      return undefined;
    }
    await this.restore();
    const refusal = await this.apply(spec.maskPatch);
    await this.removeFiles(withheldTests(task));
    if (repo.trim().toLowerCase() === 'mlflow/mlflow') {
      await this.step("remove MLflow's copies of itself", 'remove_mlflow_copies');
    }
    return refusal;
  }

  /** Puts back the complete repository, with the feature and its tests. */
  restore(): Promise<void> {
    return this.step('restore the repository from /root/my_repo', 'restore');
  }

  removeFiles(paths: readonly string[]): Promise<void> {
    return this.step('remove the hidden tests', 'remove_files', ...paths);
  }

  /** Replaces all history with one commit. */
  commit(): Promise<void> {
    return this.step('commit the starting point', 'commit');
  }

  /** Returns Git's reason if the patch did not apply. There is no fallback. */
  async apply(text: Buffer | string, ...flags: '--reverse'[]): Promise<string | undefined> {
    if (isBlank(text)) return undefined;
    const patch = Buffer.from(text);
    const stdin = patch.subarray(-1).equals(NEWLINE) ? patch : Buffer.concat([patch, NEWLINE]);
    const { exitCode, stderr } = await this.sandbox.exec([...APPLY, ...flags], {
      user: 'root',
      cwd: ROOT,
      stdin,
      signal: this.signal,
    });
    if (exitCode === 0) return undefined;
    const refusal = refusalIn(stderr.toString());
    if (refusal && !/No space left on device$/m.test(stderr.toString())) return refusal;
    throw new BenchError(
      'container-step-failed',
      `Git could not run in the container (exit status ${exitCode}).`,
      {
        details: stderr.toString().trim().split('\n').slice(-MOST_ERRORS),
        remedy: 'Check that the image has Git, and that the engine has disk space left.',
      },
    );
  }

  private async step(purpose: string, ...args: string[]): Promise<void> {
    await runScript(
      this.sandbox,
      { purpose, text: steps, args, shell: 'bash' },
      { user: 'root', signal: this.signal },
    );
  }
}
