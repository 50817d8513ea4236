// The folder in which `swebench` or `fb` evaluated one prediction, or an agent's run left one patch.
import { sep } from 'node:path';
import type { Prediction, SavedResults } from '../../model/prediction';
import { isRow } from '../item';
import { attemptIn, taskIn } from './names';
import type { RunFolder } from './run-folder';

export const RESULT_FILE = /^(report\.json|run_instance\.log|test_output(_p2p_.+)?\.txt)$/;

const REPORT = 'report.json';
const PATCHES = ['patch.diff', 'model.patch'];

interface Report {
  readonly task?: string;
  readonly resolved: boolean;
}

/** Undefined for any other folder, such as a whole run with a `report.json` that sums it up. */
export async function readEvaluation(folder: RunFolder): Promise<Prediction | undefined> {
  // A report that cannot be read must not hide the patch. Importing the results will say what is wrong with it.
  const report = reportOf(await folder.json(REPORT).catch(() => undefined));
  const patchName = PATCHES.find((name) => folder.has(name));
  const logs = folder.fileNames.filter((name) => RESULT_FILE.test(name));
  const isEvaluated = report !== undefined || logs.some((name) => name !== REPORT);
  if (!isEvaluated && !patchName) return undefined;

  const results = async (): Promise<SavedResults> => ({
    resolved: report?.resolved,
    savedAt: await folder.modifiedAt(logs[0] ?? REPORT),
    read: () => Promise.all(logs.map((name) => folder.log(name))),
  });
  const placed = placeOf(folder);
  return {
    ...placed,
    task: report?.task ?? placed.task,
    where: folder.label(),
    patch: patchName === undefined ? undefined : await folder.read(patchName),
    results: isEvaluated ? await results() : undefined,
  };
}

/** Some copies of a report lack the id around it. */
function reportOf(value: unknown): Report | undefined {
  if (!isRow(value)) return undefined;
  if (typeof value.resolved === 'boolean') return { resolved: value.resolved };
  const [[task, inner] = [], ...others] = Object.entries(value);
  const resolved = isRow(inner) && others.length === 0 ? inner.resolved : undefined;
  return typeof resolved === 'boolean' ? { task, resolved } : undefined;
}

/** From `<id>/attempt-<n>`, `run_evaluation/<run>/<model>/<id>`, or `logs/<id>`. */
function placeOf(folder: RunFolder): Pick<Prediction, 'task' | 'model' | 'attemptNumber'> {
  const [name = '', parent = '', , above] = folder.path.split(sep).reverse();
  const attemptNumber = attemptIn(name);
  if (attemptNumber) return { task: folder.depth > 1 ? parent : taskIn(parent), attemptNumber };
  if (above === 'run_evaluation') return { task: name, model: parent };
  // A run that was moved out of `run_evaluation` still has a folder for each model.
  const isOfModel =
    folder.depth > 1 && folder.has('run_instance.log') && !/^(logs|eval_outputs)$/.test(parent);
  return { task: folder.depth > 0 ? name : taskIn(name), model: isOfModel ? parent : undefined };
}
