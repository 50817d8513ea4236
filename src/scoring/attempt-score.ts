import { captureSubmission } from '../attempt/submission';
import type { WorkContainer } from '../attempt/work-container';
import type { FileEntry } from '../model/file';
import type { Job } from '../model/job';
import type { Engine } from '../sandbox/sandbox';
import { type PastScore, recordScore } from './history';
import { type ScoreOptions, scoreTask } from './score';

/** Captures the attempt's patch, scores it officially, and adds the result to its history. */
export async function scoreAttempt(
  engine: Engine,
  work: WorkContainer,
  options: ScoreOptions,
  job: Job,
): Promise<PastScore> {
  const { attempt } = work;
  job.progress('Capturing the patch');
  await work.sync(job);
  const [task, { patch, changes, warnings }, goldRevealed] = await Promise.all([
    attempt.task(),
    captureSubmission(attempt),
    attempt.isGoldRevealed(),
  ]);
  const scored = await scoreTask(engine, task, { kind: 'patch', patch, work: work.sandbox }, options, job);
  const score = { ...scored.score, warnings: [...warnings, ...scored.score.warnings], goldRevealed };

  // A file that ran just as the attempt has it is shown from the workspace, where it can be edited.
  const base = await attempt.baseline.read([...scored.sources.keys()]);
  const own = (path: string): FileEntry | undefined => (changes.has(path) ? changes : base).get(path);
  const sources = new Map(
    [...scored.sources].filter(([path, text]) => own(path)?.content.toString() !== text),
  );
  return recordScore(attempt, patch, { score, logs: scored.logs, sources });
}
