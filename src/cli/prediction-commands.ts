import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { DEFAULT_MODEL, exportPredictions, jsonLines } from '../attempt/export';
import { Store } from '../attempt/store';
import { loadPredictions } from '../datasets/predictions/load';
import { describeRejection } from '../datasets/select';
import { BenchError, messageOf } from '../model/errors';
import { keepingWarnings, type Warning } from '../model/job';
import type { Prediction } from '../model/prediction';
import { holdsDiff } from '../patch/parse';
import { ATTEMPT_HELP, PREDICTIONS_HELP, syncIfPossible } from './inputs';
import { type Reporter, table } from './reporter';
import { firstOf } from './score-text';

const REJECTIONS_SHOWN = 20;

interface ExportFlags {
  readonly model: string;
  readonly out?: string;
}

export function addPredictionCommands(program: Command, reporter: Reporter): void {
  const { job } = reporter;
  program
    .command('predictions')
    .description('list the predictions of a file or a run')
    .argument('<path>', PREDICTIONS_HELP)
    .action(async (path: string) => {
      const loaded = await loadPredictions(path, job);
      const { rejected } = loaded;
      for (const message of firstOf(rejected, REJECTIONS_SHOWN, (each) => [describeRejection(each)]))
        job.warn({ code: 'rejected', message });
      const predictions = loaded.predictions.map(listed);
      reporter.result({ predictions, rejected }, table(predictions.map(columnsOf)));
    });

  program
    .command('export')
    .description('write attempts as predictions that the official harness accepts')
    .argument('<attempt...>', ATTEMPT_HELP)
    .option('--model <name>', 'the model to name', DEFAULT_MODEL)
    .option('--out <file>', 'in place of standard output')
    .action(async (references: string[], { model, out }: ExportFlags) => {
      const store = await Store.open();
      const attempts = await Promise.all(references.map((reference) => store.require(reference)));
      for (const attempt of attempts) await syncIfPossible(store, attempt, job);
      const warnings: Warning[] = [];
      const predictions = await exportPredictions(attempts, model, keepingWarnings(job, warnings));
      if (out === undefined || out === '-')
        return reporter.result({ predictions, warnings }, jsonLines(predictions));
      await writeFile(out, jsonLines(predictions)).catch((cause: unknown) => {
        throw new BenchError('file-system', `Could not write ${out}.`, {
          details: [messageOf(cause)],
          remedy: 'Name a file in a folder that exists, and that you may write to.',
        });
      });
      reporter.result({ predictions, warnings }, [`Wrote ${predictions.length} prediction(s) to ${out}.`]);
    });
}

interface Listed extends Pick<Prediction, 'task' | 'model' | 'attemptNumber' | 'where'> {
  readonly hasPatch: boolean;
  readonly resolved?: boolean;
}

function listed({ task, model, attemptNumber, where, patch, results }: Prediction): Listed {
  const hasPatch = patch !== undefined && holdsDiff(patch);
  return { task, model, attemptNumber, where, hasPatch, resolved: results?.resolved };
}

function columnsOf({ task, model, attemptNumber, where, hasPatch, resolved }: Listed): string[] {
  const verdict = resolved === undefined ? '' : resolved ? 'resolved' : 'unresolved';
  const standing = [verdict, hasPatch ? '' : 'no patch'].filter(Boolean).join(', ');
  return [task ?? where, [model, attemptNumber && `#${attemptNumber}`].filter(Boolean).join(' '), standing];
}
