import { resolve } from 'node:path';
import type { Job } from '../model/job';
import type { Dataset } from '../model/task';
import { collectTasks } from './collect';
import { taskFolders } from './folders';
import { sampleFolder } from './sample';

export interface DatasetOptions {
  readonly split?: string;
  readonly cacheFolder: string;
  readonly token?: string;
  readonly env?: NodeJS.ProcessEnv;
}

export async function loadDataset(source: string, _options: DatasetOptions, job: Job): Promise<Dataset> {
  const folder = source === 'sample' ? sampleFolder() : resolve(source);
  return collectTasks(taskFolders(folder, job.signal), job.signal);
}
