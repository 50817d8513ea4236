// Where agents and harnesses keep the log of a try.
import { groupBy } from '../../model/multimap';
import type { Prediction } from '../../model/prediction';
import { TRAJECTORY_FILE } from './names';
import type { RunFolder } from './run-folder';

/** In a folder that holds one try. Most are FeatureBench's names. */
const NAMES = [
  'trajectory.json',
  'traj.json',
  'claude_code_stream_output.jsonl',
  'codex_events.jsonl',
  'gemini_cli_stream_output.jsonl',
  'transcript.jsonl',
];

export function trajectoryIn(folder: RunFolder | undefined): Pick<Prediction, 'trajectory'> {
  const named = folder?.fileNames.filter((name) => TRAJECTORY_FILE.test(name)) ?? [];
  const name = NAMES.find((each) => folder?.has(each)) ?? (named.length === 1 ? named[0] : undefined);
  return folder && name ? { trajectory: folder.pathOf(name) } : {};
}

/** Gives the records of a run's folder the trajectories that lie below it. */
export async function trajectoryFinder(
  run: RunFolder,
  records: readonly Prediction[],
): Promise<<T extends Prediction>(record: T) => T> {
  const child = (parent: RunFolder | undefined, ...route: string[]): Promise<RunFolder | undefined> =>
    Promise.resolve(parent?.child(...route)).catch(() => undefined);
  const [outputs, trajs] = [await child(run, 'run_outputs'), await child(run, 'trajs')];
  const found = new Map<Prediction, string>();
  for (const rivals of groupBy(records, ({ task, attemptNumber }) => `${task} ${attemptNumber}`).values()) {
    // A log is of the last of a repeated record. Of several models' records, nothing tells whose it is.
    const last = rivals.at(-1)!;
    const { task, attemptNumber = 1 } = last;
    if (task === undefined || rivals.some(({ model }) => model !== last.model)) continue;
    const own = (await child(outputs, task, `attempt-${attemptNumber}`)) ?? (await child(run, task));
    const [flat] = [run, trajs].flatMap((folder) =>
      [`${task}.traj`, `${task}.traj.json`].flatMap((name) => (folder?.has(name) ? folder.pathOf(name) : [])),
    );
    const path = trajectoryIn(own).trajectory ?? flat;
    for (const record of rivals) {
      if (path && String(record.patch) === String(last.patch)) found.set(record, path);
    }
  }
  return (record) =>
    found.has(record) && !record.trajectory ? { ...record, trajectory: found.get(record) } : record;
}
