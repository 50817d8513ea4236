import type { Files } from '../model/file';
import type { Misfit } from '../model/misfit';
import type { ApplyOptions } from './apply';
import { withoutPrefix } from './names';
import { tell } from './repair/compare';
import { fileMisfit, hunkMisfit, orComplaints } from './repair/excerpts';
import { causeOf, type Fault, inOrder } from './repair/faults';
import type { FileFit } from './repair/fit-file';
import type { HunkFit } from './repair/fit-hunks';
import { askGit, studyPatch } from './repair/study';

/** Git passes over these. */
const HARMLESS: readonly Fault[] = ['fenced', 'leading-blank-line'];
/** What a file's hunks have in common is said of the first. */
const ONCE_A_FILE: readonly Fault[] = ['crlf', 'lf', 'bare-hunk'];

/** Every reason why Git rejects the patch as given; none if it does not. `base` is as for `fitPatch`. */
export async function explainRejection(
  patch: Buffer,
  base: Files,
  options: ApplyOptions = {},
): Promise<Misfit[]> {
  const answer = await askGit(patch, base, options);
  if ('changes' in answer) return [];
  const { draft, files, strays } = await studyPatch(patch, base, options);
  const general = inOrder(draft.faults).filter(
    (fault) => !HARMLESS.includes(fault) && fault !== 'context-diff',
  );
  const isBlamed = blameOf(answer.complaints);
  return orComplaints(
    [
      ...general.map((fault) => ({ path: '', reason: causeOf(fault) })),
      ...files.filter(isBlamed).flatMap(objectionsTo),
      ...strays,
    ],
    answer.complaints,
  );
}

/** Once Git has read a whole patch it names each file that fails, and it forgives some faults in the others. */
function blameOf(complaints: readonly string[]): (file: FileFit) => boolean {
  const paths = complaints
    .filter((complaint) => !/^(patch failed|warning): /.test(complaint))
    .map((complaint) => /^(.+): (patch does not apply|does not exist|already exists)$/.exec(complaint)?.[1]);
  if (paths.includes(undefined)) return () => true;
  const named = new Set(paths);
  return ({ from, to, faults }) =>
    faults.length > 0 || [from, to, withoutPrefix(from)].some((path) => named.has(path));
}

function objectionsTo(file: FileFit): Misfit[] {
  const causes = (faults: readonly Fault[]): string[] => inOrder(faults).map(causeOf);
  if (file.refusal) {
    const faults = [...file.faults, ...file.hunks.flatMap((hunk) => hunk.faults)];
    return [fileMisfit(file.to, [...new Set([file.refusal, ...causes(faults)])].join(' '), file)];
  }
  const said = new Set(file.faults);
  const ofHunks = file.hunks.flatMap((fit) => {
    const faults = fit.faults.filter((fault) => !said.has(fault));
    for (const fault of faults) if (ONCE_A_FILE.includes(fault)) said.add(fault);
    const reason = [...new Set([...causes(faults), ...detailsOf(fit)])].join(' ');
    return reason ? [hunkMisfit(file.from, reason, fit, file.lines)] : [];
  });
  const ofHeader = causes(file.faults).join(' ');
  return ofHeader ? [{ path: file.from, reason: ofHeader }, ...ofHunks] : ofHunks;
}

function detailsOf({ hunk, faults, refusal, fuzz, isAmbiguous }: HunkFit): string[] {
  const count = (other: string): number => hunk.lines.filter(({ sign }) => sign !== other).length;
  return [
    faults.includes('miscounted') && `It has ${count('+')} old and ${count('-')} new lines.`,
    fuzz && tell(fuzz),
    // Git would take the nearest place.
    !isAmbiguous && refusal && tell(refusal),
  ].filter((detail) => typeof detail === 'string');
}
