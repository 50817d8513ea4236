import { stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { Store } from '../attempt/store';
import { scoreSaved } from '../scoring/saved-score';
import { readLogs } from './files';
import { chooseTask, SOURCE_HELP, type SourceFlags, withSourceFlags } from './inputs';
import { EXIT_NO, type Reporter } from './reporter';
import { describeScore, goldAdvice } from './score-text';

interface GradeFlags extends SourceFlags {
  readonly log: readonly string[];
}

export function addGradeCommand(program: Command, reporter: Reporter): void {
  withSourceFlags(program.command('grade'))
    .description('grade a saved test log as the official harness does, with no container')
    .argument('<source>', SOURCE_HELP)
    .requiredOption(
      '--log <file>',
      "the log, or the run's report; repeat it for a run that has several",
      (file: string, earlier: string[] = []) => [...earlier, file],
    )
    .action(async (source: string, flags: GradeFlags) => {
      const logs = await readLogs(flags.log);
      const task = await chooseTask(await Store.open(), source, flags, reporter.job);
      const written = await stat(flags.log[0] ?? '').catch(() => undefined);
      const savedAt = (written?.mtime ?? new Date()).toISOString();
      const { score } = await scoreSaved(task, { logs }, { savedAt }, reporter.job);
      reporter.result(score, describeScore(score, goldAdvice(source, task.id, flags.split)));
      if (!score.resolved) process.exitCode = EXIT_NO;
    });
}
