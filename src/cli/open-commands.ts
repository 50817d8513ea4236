import { once } from 'node:events';
import { type Command, Option } from 'commander';
import spawn from 'cross-spawn';
import { createAttempt } from '../attempt/create';
import { Store } from '../attempt/store';
import {
  chooseTask,
  type OverrideFlags,
  overridesOf,
  readPatch,
  SOURCE_HELP,
  type SourceFlags,
  withTaskFlags,
} from './inputs';
import { type Reporter, table } from './reporter';

const EDITORS = ['code', 'code-insiders', 'codium', 'cursor', 'windsurf'];

interface OpenFlags extends SourceFlags, OverrideFlags {
  readonly patch?: string;
  readonly editor: boolean;
}

export function addOpenCommands(program: Command, reporter: Reporter): void {
  withTaskFlags(program.command('open'))
    .description("start an attempt in the task's container")
    .argument('<source>', SOURCE_HELP)
    .option('--user <name>', "work as this user, in place of the task's")
    .addOption(new Option('--network <mode>', "in place of the task's").choices(['public', 'none']))
    .option('--patch <file>', 'start with this patch applied')
    .option('--no-editor', 'do not open the workspace in the editor')
    .action((source: string, flags: OpenFlags) => open(source, flags, reporter));
}

async function open(source: string, flags: OpenFlags, reporter: Reporter): Promise<void> {
  const { job } = reporter;
  const store = await Store.open();
  const task = await chooseTask(store, source, flags, job);
  const patch = flags.patch === undefined ? undefined : await readPatch(flags.patch);
  const options = { patch, overrides: overridesOf(flags) };
  const { attempt, sandbox } = await createAttempt(store, await store.connect(), task, options, job);

  const opened = {
    attempt: attempt.id,
    folder: attempt.folder,
    container: sandbox.id,
    workspace: attempt.paths.workspaceFile,
  };
  reporter.result(opened, table(Object.entries({ ...opened, container: sandbox.id.slice(0, 12) })));
  if (flags.editor && !(await launchEditor(opened.workspace))) {
    job.warn({
      code: 'no-editor',
      message: `None of ${EDITORS.join(', ')} is on PATH. Open the workspace file yourself.`,
    });
  }
}

async function launchEditor(workspaceFile: string): Promise<boolean> {
  for (const editor of EDITORS) {
    // These launchers hand over to the editor and exit.
    const [status] = (await once(spawn(editor, [workspaceFile], { stdio: 'ignore' }), 'exit').catch(
      () => [],
    )) as [number?];
    if (status === 0) return true;
  }
  return false;
}
