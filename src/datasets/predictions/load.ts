import { stat } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { BenchError, codeOf } from '../../model/errors';
import type { Job } from '../../model/job';
import type { Prediction, Predictions } from '../../model/prediction';
import { unreadable } from '../content';
import { withResultsBeside } from './beside';
import { readEvaluation, RESULT_FILE } from './evaluation';
import { readPredictionFile } from './file';
import { GIVE_PREDICTIONS, NOT_PREDICTIONS } from './mistakes';
import { attemptIn, plainName } from './names';
import { RunFolder } from './run-folder';
import { Scan } from './scan';
import { readTrial } from './trial';
import { numberTries } from './tries';

const SHOWN = 5;
/** Files that tell of their folder, and are no predictions themselves. */
const DESCRIBES_FOLDER = /^(result\.json|config\.json|(trial|job)\.log|run(_metadata)?\.json|eval\.sh)$/;

/** `path` is a patch, a predictions file, a trajectory, or any level of the output of an agent or a harness. */
export async function loadPredictions(path: string, job: Job): Promise<Predictions> {
  const target = resolve(path);
  const found = await stat(target).catch((error: unknown) => {
    throw unreadable(target, error);
  });
  if (!found.isDirectory() && !found.isFile()) {
    throw new BenchError('unreadable-file', `${path} is a pipe or a device, which can be read only once.`, {
      remedy: 'Save its content to a file, and name that.',
    });
  }
  job.progress(`Reading ${basename(target)}`);
  const loaded = (await partOfTrial(target)) ?? (await partOfFeatureRun(target, job));
  return loaded ?? (found.isDirectory() ? loadFolder(target, job) : loadFile(target, job));
}

async function loadFolder(path: string, job: Job): Promise<Predictions> {
  const scan = new Scan(job.signal);
  const predictions = numberTries(await scan.folder(await RunFolder.open(path)));
  const { rejected, remarks, escapes } = scan;
  if (escapes.length > 0) {
    const more = escapes.length > 1 ? ` and ${escapes.length - 1} more` : '';
    const message = `Links that lead out of ${path} are not followed: ${escapes[0]}${more}. Name their targets, or replace them with copies.`;
    job.warn({ code: 'link-not-followed', message });
  }
  if (predictions.length + rejected.length > 0) return { predictions, rejected };
  throw new BenchError(NOT_PREDICTIONS, `${path} holds no predictions.`, {
    details: remarks.slice(0, SHOWN),
    remedy: GIVE_PREDICTIONS,
  });
}

async function loadFile(path: string, job: Job): Promise<Predictions> {
  const name = basename(path);
  try {
    const { predictions, rejected } = await readPredictionFile(path, name, job.signal);
    // A test log quotes diffs, and is no patch for all that.
    if (RESULT_FILE.test(plainName(name)) && predictions[0]?.task === undefined)
      return await loadFolder(dirname(path), job);
    return { predictions: await withResultsBeside(predictions, path, job), rejected };
  } catch (error) {
    if (codeOf(error) !== NOT_PREDICTIONS || !(await tellsOfFolder(path))) throw error;
    return loadFolder(dirname(path), job).catch(() => {
      job.signal.throwIfAborted();
      throw error;
    });
  }
}

async function tellsOfFolder(path: string): Promise<boolean> {
  const name = plainName(basename(path));
  if (RESULT_FILE.test(name) || DESCRIBES_FOLDER.test(name)) return true;
  return (await readEvaluation(await RunFolder.open(dirname(path))))?.task !== undefined;
}

/** Anything in a trial's `agent`, `verifier` or `artifacts` stands for the trial. */
async function partOfTrial(path: string): Promise<Predictions | undefined> {
  for (let part = path; part !== dirname(part); part = dirname(part)) {
    if (!/^(agent|verifier|artifacts)$/.test(basename(part))) continue;
    const trial = await RunFolder.open(dirname(part)).then(readTrial, () => undefined);
    if (trial) return { predictions: [trial], rejected: [] };
  }
  return undefined;
}

/** `fb` spreads a try over `output.jsonl`, `run_outputs` and `eval_outputs`, so a part is read with its whole run. */
async function partOfFeatureRun(path: string, job: Job): Promise<Predictions | undefined> {
  const parts = path.split(sep);
  const index = parts.findLastIndex((part) => part === 'run_outputs' || part === 'eval_outputs');
  const [task = '', attempt = ''] = parts.slice(index + 1);
  if (index < 1 || !/^$|\.lv[12]$/.test(task)) return undefined;
  const run = await loadFolder(parts.slice(0, index).join(sep) + sep, job);
  if (task === '') return run;
  const isMeant = (each: Prediction): boolean =>
    each.task === task && [undefined, each.attemptNumber ?? 1].includes(attemptIn(attempt));
  const predictions = run.predictions.filter(isMeant);
  return predictions.length > 0
    ? { predictions, rejected: run.rejected.filter(({ id }) => id === task) }
    : undefined;
}
