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
  const [task, goldRevealed] = await Promise.all([attempt.task(), attempt.isGoldRevealed()]);
  const overrides = { ...attempt.record.overrides, ...options.overrides };
  // A save made meanwhile must not reach the work container before a verifier has taken its copy.
  const { submission, scoring } = await work.whileInStep(async () => {
    const submission = await captureSubmission(attempt);
    const candidate = { kind: 'patch', patch: submission.patch, work: work.sandbox } as const;
    let onWorkRead = (): void => undefined;
    const workRead = new Promise<void>((resolve) => (onWorkRead = resolve));
    const scoring = scoreTask(engine, task, candidate, { ...options, overrides, onWorkRead }, job);
    await Promise.race([workRead, scoring]);
    return { submission, scoring };
  }, job);
  const { patch, changes, warnings } = submission;
  const scored = await scoring;
  const score = { ...scored.score, warnings: [...warnings, ...scored.score.warnings], goldRevealed };

  // A file that ran just as the attempt has it is shown from the workspace, where it can be edited.
  const base = await attempt.baseline.read([...scored.sources.keys()]);
  const own = (path: string): FileEntry | undefined => (changes.has(path) ? changes : base).get(path);
  const sources = new Map(
    [...scored.sources].filter(([path, text]) => own(path)?.content.toString() !== text),
  );
  return recordScore(attempt, patch, { score, logs: scored.logs, sources });
}
