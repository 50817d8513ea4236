// Gets the JSON records out of a trajectory's file, or says what else the file is.
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { notRereadable, unreadable } from '../datasets/bytes';
import { readContent } from '../datasets/content';
import { fileItems } from '../datasets/file';
import { isTaskRow } from '../datasets/predictions/mistakes';
import { BenchError, codeOf, messageOf } from '../model/errors';
import type { Job } from '../model/job';
import { isRow } from '../model/json';
import type { Row } from '../model/task';
import { listed } from '../model/text';
import { holdsDiff } from '../patch/parse';
import { isOpenHandsRun } from './formats/openhands';
import { FORMATS } from './formats/registry';
import type { Format } from './log';

/** After this many values with no known one among them, a file is taken for something else. */
const PATIENCE = 200;
const GIVE_TRAJECTORY =
  'Give the log of a run of SWE-agent, mini-swe-agent, OpenHands, Claude Code, Codex or Gemini CLI, or an ATIF file.';

/** Of a file with several runs, only the last run of `task` is kept. */
export async function readRecords(
  path: string,
  task: string | undefined,
  job: Job,
): Promise<{ format: Format; records: Row[] }> {
  const found = await stat(path).catch((error: unknown) => {
    throw unreadable(path, error);
  });
  if (!found.isDirectory() && !found.isFile()) throw notRereadable('unreadable-file', path);
  const name = basename(path);
  const records: Row[] = [];
  const broken: string[] = [];
  const tasks = new Set<string>();
  let format: Format | undefined;
  let run: Row | undefined;
  let count = 0;
  try {
    for await (const item of fileItems(path, name, job.signal)) {
      if (!format && ++count > PATIENCE) break;
      if ('reason' in item) broken.push(`${item.place}: ${item.reason}`);
      if (!('value' in item) || !isRow(item.value)) continue;
      const record = item.value;
      format ??= FORMATS.find((each) => each.recognises(record));
      if (!isOpenHandsRun(record)) records.push(record);
      else {
        tasks.add(String(record.instance_id));
        if (record.instance_id === task || tasks.size === 1) run = record;
      }
    }
  } catch (error) {
    if (codeOf(error) !== 'malformed-dataset') throw error;
    broken.push(messageOf(error));
  }
  if (!format) throw await notATrajectory(path, records, broken);
  if (broken.length > 0) {
    const message = `${name} is cut short or damaged, so steps may be missing. ${listed(broken, { most: 1 })}`;
    job.warn({ code: 'damaged-trajectory', message });
  }
  if (run && (task === undefined ? tasks.size > 1 : !tasks.has(task))) throw unchosen(name, task, [...tasks]);
  return { format, records: run ? [run] : records };
}

function unchosen(name: string, task: string | undefined, tasks: readonly string[]): BenchError {
  const remedy = `Choose one with --task: ${listed(tasks)}.`;
  return task === undefined
    ? new BenchError('task-required', `${name} holds runs of ${tasks.length} tasks.`, { remedy })
    : new BenchError('unknown-task', `${name} holds no run of ${task}.`, { remedy });
}

async function notATrajectory(
  path: string,
  records: readonly Row[],
  broken: readonly string[],
): Promise<BenchError> {
  const name = basename(path);
  const refusal = (message: string, details?: readonly string[]): BenchError =>
    new BenchError('not-a-trajectory', message, { remedy: GIVE_TRAJECTORY, details });
  const values = records.flatMap((record) => [record, ...Object.values(record).filter(isRow)]);
  const has = (...fields: string[]): boolean =>
    values.some((value) => fields.some((field) => field in value));
  if (has('model_patch', 'fix_patch'))
    return refusal(`${name} holds predictions, not a trajectory: it has patches, but no steps.`);
  if (has('resolved', 'resolved_ids', 'tests_status'))
    return refusal(`${name} is an evaluation report, not a trajectory.`);
  if (records.some(isTaskRow)) return refusal(`${name} is a dataset of tasks, not a trajectory.`);

  const bytes = await readContent(path).catch(() => undefined);
  const start = bytes?.toString('utf8', 0, 1000).trim();
  if (start === '') return refusal(`${name} is empty.`);
  const isJson = /^[[{]/.test(start ?? '{');
  if (!isJson && bytes && holdsDiff(bytes)) return refusal(`${name} is a patch, not a trajectory.`);
  if (isJson && records.length === 0 && broken.length > 0) {
    return new BenchError('malformed-trajectory', `${name} is not valid JSON.`, {
      details: broken.slice(0, 3),
      remedy: 'Let the run finish, or copy the file again.',
    });
  }
  return refusal(`${name} is not a trajectory in a format that Benchside knows.`);
}
