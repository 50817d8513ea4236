import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { BenchError, codeOf } from '../model/errors';
import type { Job } from '../model/job';
import type { Dataset, Task } from '../model/task';
import { collectTasks, type Entry } from './collect';
import { completeTask } from './complete';
import { fileRows } from './file';
import { taskFolders } from './folders';
import type { HubOptions } from './hub/access';
import { hubRows, isHubName } from './hub/dataset';
import { sampleFolder } from './sample';
import { selectTask } from './select';

export { completeTask };
export { hubSplits } from './hub/dataset';

export interface DatasetOptions extends HubOptions {
  readonly split?: string;
}

const SOURCES =
  'a Parquet, JSON Lines or JSON file, a task folder, a folder of tasks, or a Hub dataset as owner/name';

/** `source` is `sample`, a file, a task folder, a folder of tasks, or a Hub dataset. A path wins over a Hub name. */
export async function loadDataset(source: string, options: DatasetOptions, job: Job): Promise<Dataset> {
  const dataset = await collectTasks(await entriesOf(source, options, job), job.signal);
  if (dataset.tasks.length + dataset.rejected.length > 0) return dataset;
  throw new BenchError('no-tasks', `${source} holds no tasks.`, { remedy: `Name ${SOURCES}.` });
}

/** One task of a source, completed. `id` may be left out when the source holds one task. */
export async function findTask(
  source: string,
  id: string | undefined,
  options: DatasetOptions,
  job: Job,
): Promise<Task> {
  const dataset = await loadDataset(source, options, job);
  return completeTask(await dataset.read(selectTask(dataset, id).id, job), options, job);
}

async function entriesOf(source: string, options: DatasetOptions, job: Job): Promise<AsyncIterable<Entry>> {
  const path = source === 'sample' ? sampleFolder() : resolve(source);
  const found = await stat(path).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'ENOTDIR') throw error;
  });
  if (!found) {
    // A mistyped `data/tasks.jsonl` is not worth sending to the Hub.
    if (isHubName(source) && !/\.(parquet|jsonl?)$/i.test(source))
      return hubRows(source, options.split, options, job);
    throw new BenchError('source-not-found', `There is no file or folder ${path}.`, {
      remedy: `Name ${SOURCES}.`,
    });
  }
  if (!found.isDirectory() && !found.isFile()) {
    throw new BenchError(
      'malformed-dataset',
      `${source} is a pipe or a device, which can be read only once.`,
      {
        remedy: 'Save its content to a file, and name that.',
      },
    );
  }
  if (options.split !== undefined) {
    job.warn({
      code: 'split-ignored',
      message: `Only Hub datasets have splits, so all of ${source} is read.`,
    });
  }
  job.progress(`Reading ${basename(path)}`);
  return found.isDirectory() ? taskFolders(path, job.signal) : fileRows(path, basename(path));
}
