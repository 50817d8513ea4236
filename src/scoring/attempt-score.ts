import { captureSubmission } from '../attempt/submission';
import type { WorkContainer } from '../attempt/work-container';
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
  const [task, { patch, warnings }, goldRevealed] = await Promise.all([
    attempt.task(),
    captureSubmission(attempt),
    attempt.isGoldRevealed(),
  ]);
  const scored = await scoreTask(engine, task, { kind: 'patch', patch, work: work.sandbox }, options, job);
  const score = { ...scored.score, warnings: [...warnings, ...scored.score.warnings], goldRevealed };
  return recordScore(attempt, patch, { ...scored, score });
}
