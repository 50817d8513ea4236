import type { Command } from 'commander';
import { Store } from '../attempt/store';
import type { Catalog } from '../datasets/catalog';
import { loadCatalog } from '../datasets/load';
import type { Job } from '../model/job';
import type { TaskListing } from '../model/task';
import { GIVE_AS_PREDICTIONS, holdsPredictions, refuseSource, SOURCE_HELP } from './inputs';
import { plain, type Reporter } from './reporter';

const SHOWN_REJECTIONS = 20;
/** One absurd id must not pad every other line. */
const MAX_COLUMN_WIDTH = 160;

interface TasksFlags {
  readonly split?: string;
  readonly json?: boolean;
}

export function addTasksCommand(program: Command, reporter: Reporter): void {
  program
    .command('tasks')
    .description('list the tasks of a source')
    .argument('<source>', SOURCE_HELP)
    .option('--split <name>', 'the split of a Hub dataset')
    .action((source: string, _, command: Command) => listTasks(source, command.optsWithGlobals(), reporter));
}

/** The output is written a page at a time, since all of it may not fit in memory. */
async function listTasks(source: string, { split, json }: TasksFlags, reporter: Reporter): Promise<void> {
  const { job } = reporter;
  const store = await Store.open();
  const catalog = await loadCatalog(source, { split, cacheFolder: store.cacheFolder }, job).catch(
    (error: unknown) => refuseSource(store, source, error),
  );
  if (catalog.size === 0 && (await holdsPredictions(source)))
    job.warn({ code: 'rejected', message: `${source} holds predictions, not tasks. ${GIVE_AS_PREDICTIONS}` });
  else warnOfRejections(catalog, job);
  reporter.aside('');
  for await (const text of json ? asJson(catalog) : asTable(catalog)) {
    // Half a document would be no use to a program.
    if (!json) job.signal.throwIfAborted();
    const failure = await new Promise((resolve) => process.stdout.write(text, resolve));
    if (failure) break;
  }
}

function warnOfRejections({ rejected, rejectedCount }: Catalog, job: Job): void {
  const messages = rejected.slice(0, SHOWN_REJECTIONS).map(({ where, reason }) => `${where}: ${reason}`);
  const more = rejectedCount - messages.length;
  if (more > 0)
    messages.push(`${more} more could not be read. With --json, \`rejected\` lists more of them.`);
  for (const message of messages) job.warn({ code: 'rejected', message });
}

async function* asTable(catalog: Catalog): AsyncGenerator<string> {
  const cellsOf = ({ id, benchmark, repo, image }: TaskListing): string[] => [id, benchmark, repo, image];
  const widths = [0, 0, 0];
  for await (const page of catalog.listings()) {
    for (const cells of page.map(cellsOf)) {
      widths.forEach((width, column) => {
        widths[column] = Math.min(MAX_COLUMN_WIDTH, Math.max(width, cells[column]!.length));
      });
    }
  }
  const lineOf = (cells: readonly string[]): string =>
    plain(cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')).trimEnd();
  for await (const page of catalog.listings())
    yield page.map((task) => `${lineOf(cellsOf(task))}\n`).join('');
}

/** Laid out as `JSON.stringify` would lay out the whole. */
async function* asJson(catalog: Catalog): AsyncGenerator<string> {
  const indented = (list: readonly object[]): string =>
    JSON.stringify(list, undefined, 2).replaceAll('\n', '\n  ');
  const listEnd = '\n  ]';
  let before = '';
  yield '{\n  "tasks": [';
  for await (const page of catalog.listings()) {
    yield before + indented(page).slice(1, -listEnd.length);
    before = ',';
  }
  yield `${catalog.size > 0 ? listEnd : ']'},\n  "rejected": ${indented(catalog.rejected)}\n}\n`;
}
