import { isUtf8 } from 'node:buffer';
import { benchmarkOf } from '../benchmarks/registry';
import { BenchError } from '../model/errors';
import { hintMarks } from '../model/hint';
import type { Job } from '../model/job';
import type { Row, Task } from '../model/task';
import type { Attempt } from './attempt';
import { captureSubmission } from './submission';

export const DEFAULT_MODEL = 'benchside';

const WHITE_BOX = {
  code: 'white-box',
  message:
    'For the harness to score it as white-box, put {"white_box": true} in a run_metadata.json beside the file.',
};

export function takesPredictions(task: Task): boolean {
  return benchmarkOf(task).prediction !== undefined;
}

/** The attempt's patch, with a warning for each way in which it is not what it may seem. */
export async function exportPatch(attempt: Attempt, job: Job): Promise<Buffer> {
  const { patch, warnings, isRepaired } = await captureSubmission(attempt);
  for (const warning of warnings) job.warn(warning);
  if (isRepaired) {
    const message = `${attempt.id} began with a repaired patch, which the patch itself does not say.`;
    job.warn({ code: 'patch-repaired', message });
  }
  const hints = hintMarks(await attempt.hints()).join('; ');
  if (hints) {
    const message = `The patch itself does not say how ${attempt.id} was made (${hints}).`;
    job.warn({ code: 'hints-taken', message });
  }
  return patch;
}

/** A record for each attempt, as its official harness reads them. */
export async function exportPredictions(
  attempts: readonly Attempt[],
  model: string,
  job: Job,
): Promise<Row[]> {
  const tries = new Map<string, number>();
  const records = new Map<string, Row>();
  for (const attempt of attempts) {
    const task = await attempt.task();
    const attemptNumber = (tries.get(task.id) ?? 0) + 1;
    tries.set(task.id, attemptNumber);
    const patch = await exportPatch(attempt, job);
    if (task.variants?.includes('white-box')) job.warn(WHITE_BOX);
    const record = (number: number, text = patch.toString()): Row | undefined =>
      benchmarkOf(task).prediction?.(task, { patch: text, model, attemptNumber: number });
    const row = record(attemptNumber);
    if (!row) throw notExportable(attempt, `The harness of ${task.benchmark} reads no predictions file.`);
    if (!isUtf8(patch))
      throw notExportable(attempt, `The patch of ${attempt.id} is not UTF-8, so JSON cannot hold it.`);
    // Where a record has no place for the number, the harness would silently keep only the last.
    const identity = JSON.stringify(record(attemptNumber, ''));
    if (records.has(identity)) {
      throw new BenchError('not-exportable', `The harness takes one prediction for ${task.id} in a file.`, {
        remedy: 'Export each of its attempts to a file of its own.',
      });
    }
    records.set(identity, row);
  }
  return [...records.values()];
}

export function jsonLines(records: readonly Row[]): Buffer {
  return Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}

function notExportable({ id }: Attempt, message: string): BenchError {
  return new BenchError('not-exportable', message, {
    remedy: `Export it as a patch, as \`benchside diff ${id}\` does.`,
  });
}
