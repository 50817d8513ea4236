import { codeOf, messageOf } from '../../model/errors';
import type { Rejection } from '../../model/task';
import { MARKERS } from '../layouts';
import { readEvaluation } from './evaluation';
import { readPredictionFile } from './file';
import { MALFORMED, NOT_PREDICTIONS } from './mistakes';
import { PATCH_FILE, stemOf, taskIn, TRAJECTORY_FILE } from './names';
import type { RunFolder } from './run-folder';
import { trajectoryFinder } from './trajectories';
import { readTrial } from './trial';
import { mergeTries, type Sighting } from './tries';

/** Enough for `logs/run_evaluation/<run>/<model>/<id>` with a folder above it, without crawling a home folder. */
const MAX_DEPTH = 6;
/** Deeper than this, a JSON file is opened only if its name promises predictions. */
const MAX_DEPTH_OF_ANY_NAME = 1;

const JSON_FILE = /\.jsonl?$/;
const PREDICTIONS_FILE = /(^|[._-])(preds?|predictions?)([._-].*)?\.jsonl?$|^output\.jsonl$|\.pred$/;
const NOT_THE_SOLVERS = /^(gold|test|test_patch)\.(patch|diff)$/;
/** OpenHands keeps a file for every call of the model. */
const BULK = /^(llm_)?completions$/;

/** Finds the tries under a folder. */
export class Scan {
  readonly rejected: Rejection[] = [];
  /** Sentences about what was passed over, to explain a scan that finds nothing. */
  readonly remarks: string[] = [];
  readonly escapes: string[] = [];

  constructor(private readonly signal: AbortSignal) {}

  /** `recorded` holds the tasks whose patch a predictions file has given, so that their trajectories are not read. */
  async folder(folder: RunFolder, recorded: ReadonlySet<unknown> = new Set()): Promise<Sighting[]> {
    this.signal.throwIfAborted();
    this.escapes.push(...folder.escapes.map((name) => folder.label(name)));
    const trial = await readTrial(folder);
    if (trial) return [trial];
    const evaluation = await readEvaluation(folder);
    if (evaluation?.task !== undefined) {
      const names = evaluation.patch
        ? []
        : folder.fileNames.filter((name) => TRAJECTORY_FILE.test(name) || name.endsWith('.pred'));
      const records = await this.files(folder, names);
      return mergeTries([
        [evaluation],
        ...records.map((group) => group.map((each) => ({ ...each, task: each.task ?? evaluation.task }))),
      ]);
    }
    if (MARKERS.some((name) => folder.has(name))) {
      this.remarks.push(`${folder.label()} is a task, not a run.`);
      return [];
    }

    const records = await this.files(
      folder,
      folder.fileNames.filter((name) => mayHoldRecords(name, folder.depth)),
    );
    const own = new Set(records.flat().map(({ task }) => task));
    const isRecorded = (task: string): boolean => own.has(task) || recorded.has(task);
    const unread = folder.fileNames.filter((name) => TRAJECTORY_FILE.test(name) && !isRecorded(stemOf(name)));
    const withTrajectory = await trajectoryFinder(folder, records.flat());
    const groups = [
      ...records.map((group) => group.map(withTrajectory)),
      ...(await this.files(folder, unread)),
    ];
    groups.push(...(evaluation ? [[evaluation]] : await this.patches(folder)));
    for (const name of folder.depth < MAX_DEPTH ? folder.folders : []) {
      if (BULK.test(name) || (name === 'trajs' && own.size > 0)) continue;
      groups.push(await this.child(folder, name, own.has(name) ? own : undefined));
    }
    return mergeTries(groups);
  }

  child(parent: RunFolder, name: string, recorded?: ReadonlySet<unknown>): Promise<Sighting[]> {
    return this.guard(parent.label(name), taskIn(name), async () => {
      const folder = await parent.child(name);
      return folder ? this.folder(folder, recorded) : [];
    });
  }

  private async files(folder: RunFolder, names: readonly string[]): Promise<Sighting[][]> {
    const groups: Sighting[][] = [];
    for (const name of names) {
      const file = folder.label(name);
      const read = async (): Promise<Sighting[]> => {
        const { predictions, rejected } = await readPredictionFile(folder.pathOf(name), file, this.signal);
        for (const rejection of rejected) this.rejected.push(rejection);
        return predictions.map((prediction) => ({ ...prediction, file }));
      };
      const isPromised = PREDICTIONS_FILE.test(name) || TRAJECTORY_FILE.test(name);
      groups.push(await this.guard(file, taskIn(name), read, isPromised));
    }
    return groups;
  }

  private async patches(folder: RunFolder): Promise<Sighting[][]> {
    const groups: Sighting[][] = [];
    for (const name of folder.fileNames.filter(
      (each) => PATCH_FILE.test(each) && !NOT_THE_SOLVERS.test(each),
    )) {
      const isNamedByTask = folder.depth === 0 || folder.name === 'patches';
      const task = taskIn(name) ?? taskIn(folder.name) ?? (isNamedByTask ? stemOf(name) : undefined);
      if (task === undefined) continue;
      const where = folder.label(name);
      groups.push(
        await this.guard(where, task, async () => [{ task, where, patch: await folder.read(name) }]),
      );
    }
    return groups;
  }

  /** One file or folder that cannot be read does not hide the others. */
  private async guard(
    where: string,
    id: string | undefined,
    read: () => Promise<Sighting[]>,
    isPromised = true,
  ): Promise<Sighting[]> {
    try {
      return await read();
    } catch (error) {
      this.signal.throwIfAborted();
      if (!isPromised && [NOT_PREDICTIONS, MALFORMED].includes(codeOf(error) ?? ''))
        this.remarks.push(messageOf(error));
      else this.rejected.push({ where, reason: messageOf(error), id });
      return [];
    }
  }
}

function mayHoldRecords(name: string, depth: number): boolean {
  if (TRAJECTORY_FILE.test(name)) return false;
  return PREDICTIONS_FILE.test(name) || (JSON_FILE.test(name) && depth <= MAX_DEPTH_OF_ANY_NAME);
}
