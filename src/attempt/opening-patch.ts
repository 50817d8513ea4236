import type { Applied } from '../benchmarks/benchmark';
import { benchmarkOf } from '../benchmarks/registry';
import { BenchError, codeOf } from '../model/errors';
import type { Changes } from '../model/file';
import type { Job } from '../model/job';
import { describeMisfit, type Misfit, repairLabel } from '../model/misfit';
import type { Task } from '../model/task';
import { listed } from '../model/text';
import { type Fit, fitPatch, pathsNeeded } from '../patch/fit';
import { formatWarnings } from '../patch/format';
import { explainRejection } from '../patch/misfits';
import { holdsDiff } from '../patch/parse';
import type { Attempt } from './attempt';
import { keepGivenPatch, readGivenPatch, readPatchFit, writePatchFit } from './given-patch';
import { mirrorSide, overwriteMirror } from './mirror/mirror';
import { versionOf } from './mirror/side';
import { applyToBaseline } from './patching';
import { captureSubmission } from './submission';
import type { WorkContainer } from './work-container';

/** For a patch that does not apply: fail, apply what fits, or open the attempt without it and leave the choice. */
export type OnMisfit = 'refuse' | 'repair' | 'hold';

export interface OpeningPatch {
  readonly patch: Buffer;
  readonly onMisfit: OnMisfit;
}

/** Applies the patch that an attempt is opened with. The caller holds the attempt's lock, and syncs afterwards. */
export async function applyOpeningPatch(
  { attempt, sandbox }: WorkContainer,
  task: Task,
  { patch, onMisfit }: OpeningPatch,
  job: Job,
): Promise<void> {
  await keepGivenPatch(attempt, patch);
  if (!holdsDiff(patch)) {
    return job.warn({ code: 'empty-patch', message: 'No patch: what was given holds no diff.' });
  }
  const applied = await applyToBaseline(attempt, patch, job).catch((error: unknown) => {
    if (codeOf(error) !== 'patch-failed') throw error;
  });
  if (!applied?.isExact) {
    const officially = await benchmarkOf(task).apply?.(task, patch, sandbox, job);
    if (officially) return noteInexact(attempt, officially, job);
  }
  if (applied) {
    const misfits = applied.unmirrored.map((path) => ({
      path,
      reason: 'The image already has it, outside the files that are submitted.',
    }));
    const repairs = applied.isExact ? [] : ['fixed its whitespace'];
    return writeFit(attempt, { changes: applied.changes, repairs, misfits }, false, job);
  }

  const base = await attempt.baseline.read(pathsNeeded(patch));
  const fit = await fitPatch(patch, base, { signal: job.signal });
  const canRepair = fit.changes.size > 0;
  if (onMisfit === 'repair' && canRepair) return writeFit(attempt, fit, true, job);
  const misfits = await explainRejection(patch, base, { signal: job.signal });
  const faults = formatWarnings(patch)
    .map(({ message }) => message)
    .filter((fault) => !misfits.some(({ reason }) => reason.includes(fault)));
  if (onMisfit === 'hold') return writePatchFit(attempt, { state: 'held', misfits, faults, canRepair });
  throw new BenchError('patch-failed', 'The patch does not apply.', {
    details: [...faults, ...misfits.flatMap(describeMisfit)],
    remedy: canRepair
      ? 'Add --repair to apply what fits. Its scores are then marked as repaired.'
      : 'None of it fits. Check that it is a unified diff, made against the files that this task starts from.',
  });
}

/** Applies what fits of a patch that was held back, to the files as they now are. */
export function repairHeldPatch(attempt: Attempt, job: Job): Promise<void> {
  return attempt.exclusively(async () => {
    if ((await readPatchFit(attempt))?.state !== 'held') return;
    const patch = await readGivenPatch(attempt);
    const current = await mirrorSide(attempt).read(pathsNeeded(patch));
    await writeFit(attempt, await fitPatch(patch, current, { signal: job.signal }), true, job);
  }, job.signal);
}

/** Whatever keeps the submission from being the patch as given counts as a repair. */
async function writeFit(attempt: Attempt, fit: Fit, isRepair: boolean, job: Job): Promise<void> {
  const misfits = [...fit.misfits, ...(await writeChanges(attempt, fit.changes, job))];
  if (isRepair || fit.repairs.length + misfits.length > 0)
    await noteRepair(attempt, { repairs: fit.repairs, misfits }, job);
}

async function noteInexact(
  attempt: Attempt,
  { command, conflicted = [], spared = [] }: Applied,
  job: Job,
): Promise<void> {
  const conflicts = conflicted.length > 0 ? ` That leaves conflict markers in ${listed(conflicted)}.` : '';
  const message = `Plain \`git apply\` rejects the patch. It was applied as the harness does, with \`${command}\`.${conflicts}`;
  job.warn({ code: 'patch-inexact', message });
  if (spared.length === 0) return;
  const repairs = [
    `made it apply at the first try, so that the harness does not discard the image's ${listed(spared)}`,
  ];
  await noteRepair(attempt, { repairs, misfits: [] }, job);
}

async function noteRepair(attempt: Attempt, repair: Omit<Fit, 'changes'>, job: Job): Promise<void> {
  await writePatchFit(attempt, { state: 'repaired', ...repair });
  const message = `${repairLabel(repair)} It may score differently from the patch as given.`;
  job.warn({ code: 'patch-repaired', message });
}

/** Returns the changes that will not be submitted. */
async function writeChanges(attempt: Attempt, changes: Changes, job: Job): Promise<Misfit[]> {
  const refusals = await overwriteMirror(attempt, changes);
  for (const [path, reason] of refusals) {
    job.warn({ code: 'not-mirrored', message: `The patch's change to ${path} was left out: ${reason}.` });
  }
  const [baseline, submission] = await Promise.all([attempt.baseline.versions(), captureSubmission(attempt)]);
  return [...changes]
    .filter(([path, entry]) => versionOf(entry) !== baseline.get(path) && !submission.changes.has(path))
    .map(([path]) => ({
      path,
      reason: `It is not submitted: ${refusals.get(path) ?? 'Git ignores it, or the benchmark takes no such file'}.`,
    }));
}
