import { stat } from 'node:fs/promises';
import { basename, dirname, resolve, sep } from 'node:path';
import { BenchError, codeOf } from '../../model/errors';
import type { Job } from '../../model/job';
import type { Prediction, Predictions } from '../../model/prediction';
import { listed } from '../../model/text';
import { notRereadable, unreadable } from '../bytes';
import { shortList } from '../select';
import { withResultsBeside } from './beside';
import { readEvaluation, RESULT_FILE } from './evaluation';
import { readPredictionFile } from './file';
import { GIVE_PREDICTIONS, NOT_PREDICTIONS } from './mistakes';
import { attemptIn, FEATURE_TASK, plainName } from './names';
import { RunFolder } from './run-folder';
import { Scan } from './scan';
import { readTrial } from './trial';
import { numberTries } from './tries';

/** Logs and scripts quote diffs and JSON, so their content would mislead. */
const LOG_FILE = /^(test_output(_p2p_.+)?\.txt|(run_instance|trial|job)\.log|eval\.sh)$/;
/** These tell of the run or the trial whose folder they are in, unless they turn out to hold predictions. */
const SUMMARY_FILE = /^(report|result|run|run_metadata)\.json$/;

/** `path` is a patch, a predictions file, a trajectory, or any level of the output of an agent or a harness. */
export async function loadPredictions(path: string, job: Job): Promise<Predictions> {
  const target = resolve(path);
  const found = await stat(target).catch((error: unknown) => {
    throw unreadable(target, error);
  });
  if (!found.isDirectory() && !found.isFile()) throw notRereadable('unreadable-file', path);
  job.progress(`Reading ${basename(target)}`);
  const loaded = (await partOfTrial(target)) ?? (await partOfFeatureRun(target, job));
  return loaded ?? (found.isDirectory() ? loadFolder(target, job) : loadFile(target, job));
}

async function loadFolder(path: string, job: Job): Promise<Predictions> {
  const scan = new Scan(job.signal);
  const predictions = numberTries(await scan.folder(await RunFolder.open(path)));
  const { rejected, remarks, escapes } = scan;
  if (escapes.length > 0) {
    const message = `Links that lead out of ${path} are not followed: ${listed(escapes, { most: 1 })}. Name their targets, or replace them with copies.`;
    job.warn({ code: 'link-not-followed', message });
  }
  if (predictions.length + rejected.length > 0) return { predictions, rejected };
  throw new BenchError(NOT_PREDICTIONS, `${path} holds no predictions.`, {
    details: shortList(remarks),
    remedy: GIVE_PREDICTIONS,
  });
}

async function loadFile(path: string, job: Job): Promise<Predictions> {
  const name = basename(path);
  const ofFolder = LOG_FILE.test(plainName(name)) && (await loadFolderOf(path, job));
  if (ofFolder) return ofFolder;
  try {
    const { predictions, rejected } = await readPredictionFile(path, name, job.signal);
    return { predictions: await withResultsBeside(predictions, path, job), rejected };
  } catch (error) {
    const instead = codeOf(error) === NOT_PREDICTIONS && (await loadFolderOf(path, job));
    if (instead) return instead;
    throw error;
  }
}

/** The run or the try that a file is a part of, if it is. */
async function loadFolderOf(path: string, job: Job): Promise<Predictions | undefined> {
  const name = plainName(basename(path));
  const folder = await RunFolder.open(dirname(path));
  const evaluation = await readEvaluation(folder);
  // Downloaded alone, such a file has nothing to do with its neighbours.
  if (evaluation?.results && evaluation.task === undefined && RESULT_FILE.test(name)) {
    return { predictions: [evaluation], rejected: [] };
  }
  const isPart =
    LOG_FILE.test(name) ||
    SUMMARY_FILE.test(name) ||
    folder.has('trial.log') ||
    evaluation?.task !== undefined;
  if (!isPart) return undefined;
  return loadFolder(folder.path, job).catch((error: unknown) => {
    if (codeOf(error) !== NOT_PREDICTIONS) throw error;
    return undefined;
  });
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
  if (index < 1 || (task !== '' && !FEATURE_TASK.test(task))) return undefined;
  const run = await loadFolder(parts.slice(0, index).join(sep) + sep, job);
  if (task === '') return run;
  const isMeant = (each: Prediction): boolean =>
    each.task === task && [undefined, each.attemptNumber ?? 1].includes(attemptIn(attempt));
  const predictions = run.predictions.filter(isMeant);
  return predictions.length > 0
    ? { predictions, rejected: run.rejected.filter(({ id }) => id === task) }
    : undefined;
}
