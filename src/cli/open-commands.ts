import { once } from 'node:events';
import { type Command, Option } from 'commander';
import spawn from 'cross-spawn';
import { readTrajectoryFor } from '../attempt/activity-import';
import { createAttempt } from '../attempt/create';
import { Store } from '../attempt/store';
import { withVariants } from '../benchmarks/variants';
import { runVariants } from '../hints/run-variants';
import { BenchError, codeOf } from '../model/errors';
import { type Variant, VARIANT_MEANINGS } from '../model/hint';
import type { Job } from '../model/job';
import { holdsDiff } from '../patch/parse';
import { type OpenedPrediction, openPrediction } from '../scoring/open-prediction';
import { openTrajectory } from '../scoring/open-trajectory';
import { readPatch } from './files';
import {
  choosePrediction,
  chooseTask,
  type PatchFlags,
  withPatchFlags,
  type OverrideFlags,
  overridesOf,
  SOURCE_HELP,
  type SourceFlags,
  withTaskFlags,
} from './inputs';
import { type Reporter, table } from './reporter';
import { describeScore, goldAdvice } from './score-text';

const EDITORS = ['code', 'code-insiders', 'codium', 'cursor', 'windsurf'];

interface OpenFlags extends SourceFlags, OverrideFlags, PatchFlags {
  readonly trajectory?: string;
  readonly whiteBox?: boolean;
  readonly interface: boolean;
  readonly editor: boolean;
}

export function addOpenCommands(program: Command, reporter: Reporter): void {
  withPatchFlags(withTaskFlags(program.command('open')), 'start with')
    .description("start an attempt in the task's container")
    .argument('<source>', SOURCE_HELP)
    .option('--trajectory <file>', "import an agent's steps, and start with its patch if no other is given")
    .option('--white-box', `for FeatureBench: ${VARIANT_MEANINGS['white-box']}`)
    .option('--no-interface', `for FeatureBench: ${VARIANT_MEANINGS['no-interface']}`)
    .option('--user <name>', "work as this user, in place of the task's")
    .addOption(new Option('--network <mode>', "in place of the task's").choices(['public', 'none']))
    .option('--no-editor', 'do not open the workspace in the editor')
    .action((source: string, flags: OpenFlags) => open(source, flags, reporter));
}

async function open(source: string, flags: OpenFlags, reporter: Reporter): Promise<void> {
  const { job } = reporter;
  const { work, imported } = await start(source, flags, job);
  const { attempt, sandbox } = work;
  const opened = {
    attempt: attempt.id,
    folder: attempt.folder,
    container: sandbox.id,
    workspace: attempt.paths.workspaceFile,
  };
  const { variants, warnings } = attempt.record;
  reporter.result({ ...opened, hints: variants, score: imported?.score, warnings }, [
    ...(imported ? [...describeScore(imported.score, goldAdvice(attempt.id)), ''] : []),
    ...table([
      ...Object.entries({ ...opened, container: sandbox.id.slice(0, 12) }),
      ...(variants ? [['variants', variants.join(', ')]] : []),
    ]),
  ]);
  if (flags.editor && !(await launchEditor(opened.workspace))) {
    job.warn({
      code: 'no-editor',
      message: `None of ${EDITORS.join(', ')} is on PATH. Open the workspace file yourself.`,
    });
  }
}

async function start(source: string, flags: OpenFlags, job: Job): Promise<OpenedPrediction> {
  const store = await Store.open();
  // A trajectory may bring a patch to repair.
  const prediction = await choosePrediction({ ...flags, repair: flags.repair && !flags.trajectory }, job);
  const named = flags.task ?? prediction?.task;
  const trajectory =
    flags.trajectory === undefined ? undefined : await readTrajectoryFor(flags.trajectory, named, job);
  const published = await chooseTask(store, source, { ...flags, task: named }, job).catch(
    (error: unknown) => {
      if (codeOf(error) !== 'task-required' || !trajectory?.task) throw error;
      return chooseTask(store, source, { ...flags, task: trajectory.task }, job);
    },
  );
  const task = withVariants(published, [
    ...variantsIn(flags),
    ...(await runVariants(flags.predictions, published)),
  ]);
  const patch = flags.patch === undefined ? undefined : await readPatch(flags.patch);
  if (patch?.toString().trim() && !holdsDiff(patch)) {
    throw new BenchError('patch-failed', `No patch: ${flags.patch} holds no diff.`, {
      remedy: 'Check that it is the file you meant, or leave --patch out.',
    });
  }
  const options = { overrides: overridesOf(flags), onMisfit: flags.repair ? 'repair' : 'refuse' } as const;
  const engine = await store.connect();
  if (trajectory)
    return openTrajectory(store, engine, task, trajectory, { ...options, patch, prediction }, job);
  return prediction
    ? openPrediction(store, engine, task, prediction, options, job)
    : { work: await createAttempt(store, engine, task, { ...options, patch }, job) };
}

function variantsIn(flags: OpenFlags): Variant[] {
  return [
    ...(flags.whiteBox ? ['white-box' as const] : []),
    ...(flags.interface ? [] : ['no-interface' as const]),
  ];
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
