import { join } from 'node:path';
import { createAttempt } from '../../src/attempt/create';
import { Store } from '../../src/attempt/store';
import { SyncLoop } from '../../src/attempt/sync-loop';
import type { WorkContainer } from '../../src/attempt/work-container';
import { readTask } from '../../src/benchmarks/registry';
import { quietJob } from '../../src/model/job';
import { plainTask } from '../../test/support/attempts';
import { interrupt } from '../terminal';
import type { Repository } from './large-repository';

export const job = quietJob({ signal: interrupt });
export const count = ({ files }: Repository) => `${files.toLocaleString('en')} files`;

/** Gives `use` a way to open attempts, whose containers are removed afterwards. */
export async function withStore<T>(
  folder: string,
  use: (open: (repository: Repository) => Promise<WorkContainer>) => Promise<T>,
): Promise<T> {
  const store = await Store.open(join(folder, 'home'));
  try {
    return await use(async ({ image }) => {
      const task = await readTask({
        folder: plainTask({ toml: `[environment]\ndocker_image = "${image}"` }),
      });
      return createAttempt(store, await store.connect(), task!, {}, job);
    });
  } finally {
    await (await store.connect()).clean([]);
  }
}

/** As the editor has it. */
export function loopOf(work: WorkContainer, onSync?: () => void): SyncLoop {
  const sync = async () => {
    const { pulled, pushed } = await work.sync(job);
    onSync?.();
    return pulled.length + pushed.length > 0;
  };
  return new SyncLoop(sync, (paths) => work.push(paths, job));
}
