import { basename, dirname } from 'node:path';
import type { Job } from '../../model/job';
import { groupBy } from '../../model/multimap';
import type { Prediction } from '../../model/prediction';
import { readEvaluation } from './evaluation';
import { RunFolder } from './run-folder';
import { Scan } from './scan';
import { trajectoryFinder } from './trajectories';
import { isSameSlot, isSameTry } from './tries';

/** Gives the predictions of one file the trajectories and results that lie beside it, the latest where there are several. */
export async function withResultsBeside(
  predictions: readonly Prediction[],
  path: string,
  job: Job,
): Promise<readonly Prediction[]> {
  // The user may read the file, and not list its folder.
  const folder = await RunFolder.open(dirname(path)).catch(() => undefined);
  if (!folder) return predictions;
  const own = await readEvaluation(folder).catch(() => undefined);
  const below = await evaluationsBelow(folder, new Set(predictions.map(({ task }) => task)), job);
  const evaluations = groupBy(
    [...(own ? [own] : []), ...below].filter(({ results }) => results),
    ({ task }) => task,
  );

  let stale = 0;
  const withTrajectory = await trajectoryFinder(folder, predictions);
  const completed = predictions.map(withTrajectory).map((given) => {
    // A bare patch takes its folder's results only if they are known to be of it.
    const isOwn =
      given.task === undefined && own?.patch !== undefined && isSameTry({ ...given, task: own.task }, own);
    if (isOwn) return { ...own, where: given.where, patch: given.patch };
    const candidates = given.task === undefined ? [] : (evaluations.get(given.task) ?? []);
    const [latest] = candidates
      .filter((each) => isSameTry(given, each))
      .sort((a, b) => savedAt(b) - savedAt(a));
    if (!latest && candidates.some((each) => isSameSlot(given, each))) stale++;
    return latest ? { ...given, results: latest.results } : given;
  });
  if (stale > 0) {
    const message = `For ${stale} of the predictions in ${basename(path)}, the results beside it are of another patch, and are left out.`;
    job.warn({ code: 'stale-results', message });
  }
  return completed;
}

/** Only where a harness puts them: a file's neighbours may be anything. */
async function evaluationsBelow(
  folder: RunFolder,
  tasks: ReadonlySet<unknown>,
  job: Job,
): Promise<Prediction[]> {
  const scan = new Scan(job.signal);
  const found: Prediction[][] = [];
  for (const name of tasks.has(undefined) ? [] : ['eval_outputs', 'logs']) {
    const parent = await folder.child(name).catch(() => undefined);
    for (const child of parent?.folders ?? []) {
      if (parent && (child === 'run_evaluation' || tasks.has(child)))
        found.push(await scan.child(parent, child));
    }
  }
  return found.flat();
}

function savedAt({ results }: Prediction): number {
  return Date.parse(results?.savedAt ?? '');
}
