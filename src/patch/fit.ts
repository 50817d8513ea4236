import type { Changes, Files } from '../model/file';
import type { Misfit } from '../model/misfit';
import type { ApplyOptions } from './apply';
import { touchedPaths } from './parse';
import { tell } from './repair/compare';
import { readDraft } from './repair/draft';
import { fileMisfit, hunkMisfit, orComplaints } from './repair/excerpts';
import { type Fault, repairsOf } from './repair/faults';
import type { FileFit } from './repair/fit-file';
import { isSafePath, readingsOf } from './repair/paths';
import { askGit, type Study, studyPatch } from './repair/study';

export interface Fit {
  readonly changes: Changes;
  /** What had to be changed, in phrases such as `removed CRLF line ends`. */
  readonly repairs: readonly string[];
  /** What was left out, placed in the files as they are after `changes`. */
  readonly misfits: readonly Misfit[];
}

/** Every path that explaining or repairing the patch may read. All are inside the repository. */
export function pathsNeeded(patch: Buffer): string[] {
  const meant = readDraft(patch)
    .files.flatMap(readingsOf)
    .flatMap(({ from, to }) => [from, to]);
  return [...new Set([...touchedPaths(patch), ...meant])].filter(isSafePath);
}

/** Applies all that fits, by Git if Git takes it whole. `base` holds those of `pathsNeeded` that exist. */
export async function fitPatch(patch: Buffer, base: Files, options: ApplyOptions = {}): Promise<Fit> {
  const answer = await askGit(patch, base, options);
  if ('changes' in answer) return { changes: answer.changes, repairs: [], misfits: [] };
  const study = await studyPatch(patch, base, options);
  const misfits = [...leftOut(study), ...study.strays];
  if (study.changes.size === 0)
    return { changes: study.changes, repairs: [], misfits: orComplaints(misfits, answer.complaints) };
  const repairs = repairsOf([...study.draft.faults, ...study.files.flatMap(faultsRepaired)]);
  // The result must never pass for the patch as given.
  if (repairs.length + misfits.length === 0) repairs.push('rewrote what Git could not read');
  return { changes: study.changes, repairs, misfits };
}

function faultsRepaired({ changes, faults, hunks }: FileFit): Fault[] {
  if (changes.size === 0) return [];
  return [...faults, ...hunks.flatMap((hunk) => (hunk.refusal === undefined ? hunk.faults : []))];
}

function leftOut({ files }: Study): Misfit[] {
  // A patch may come back to a file, and each visit moves its lines.
  const visits = new Map<string, FileFit[]>();
  const misfits = files.toReversed().map((file) => {
    if (file.refusal) return [fileMisfit(file.to, file.refusal, file)];
    const since = [...(file.result ? [file] : []), ...(visits.get(file.to) ?? [])];
    visits.set(file.to, since);
    const moved = (position: number): number =>
      since.reduce((at, { result }) => result?.positions[at] ?? at, position);
    const lines = since.at(-1)?.result?.lines ?? file.lines;
    return file.hunks.flatMap((fit) => {
      const start = fit.start === undefined ? undefined : moved(fit.start);
      return fit.refusal ? [hunkMisfit(file.to, tell(fit.refusal, moved), { ...fit, start }, lines)] : [];
    });
  });
  return misfits.reverse().flat();
}
