import { TaskFolder } from '../harbor/folder';
import { verifierEnvironment } from '../harbor/quick';
import type { HarborTask } from '../harbor/task';
import type { QuickPlan } from '../quick-plan';
import { DEFAULT_SUITE, readSuite } from './suite';

/** Its tests run on the interpreter that the patch builds. */
const CPYTHON: Pick<QuickPlan, 'commands' | 'build'> = {
  commands: [{ argv: ['./python', '-m', 'unittest'] }],
  build: { script: 'make -s -j"$(nproc)" || exit', follows: () => true },
};

/** A task's own script runs whole lists or nothing, so the ids must tell what runs them. */
export async function quickPlan(task: HarborTask, suite = DEFAULT_SUITE): Promise<QuickPlan> {
  const { hostPath, config } = task.spec;
  const { failToPass, passToPass } = await readSuite(new TaskFolder(hostPath), suite);
  const running = config.metadata.project === 'cpython' ? CPYTHON : { commands: [] };
  return { environment: verifierEnvironment(task), failToPass, passToPass, ...running };
}
