import type { Command } from 'commander';
import { Store } from '../attempt/store';
import { loadDataset } from '../datasets/load';
import { SOURCE_HELP, type SourceFlags } from './inputs';
import { type Reporter, table } from './reporter';

export function addTasksCommand(program: Command, reporter: Reporter): void {
  program
    .command('tasks')
    .description('list the tasks of a source')
    .argument('<source>', SOURCE_HELP)
    .option('--split <name>', 'the split of a Hub dataset')
    .action((source: string, flags: SourceFlags) => listTasks(source, flags, reporter));
}

async function listTasks(source: string, { split }: SourceFlags, reporter: Reporter): Promise<void> {
  const { cacheFolder } = await Store.open();
  const { tasks, rejected } = await loadDataset(source, { split, cacheFolder }, reporter.job);
  for (const { where, reason } of rejected)
    reporter.job.warn({ code: 'rejected', message: `${where}: ${reason}` });
  reporter.result(
    { tasks, rejected },
    table(tasks.map(({ id, benchmark, repo, image }) => [id, benchmark, repo, image])),
  );
}
