import { compareAt, contextAround, matchesAt, oldLines, quoteLine } from './compare';
import { Edit } from './edit';
import { causeOf, type Fault } from './faults';
import { type DraftHunk, isCounted } from './hunk';
import { type Place, placeHunk } from './place';
import { gist, type Text } from './text';

/** What became of a hunk. It was applied unless there is a refusal. */
export interface HunkFit extends Place {
  readonly hunk: DraftHunk;
  readonly faults: readonly Fault[];
}

export const CUT_OFF =
  'The patch stops short of the end of this hunk, so part of the change may have been cut off.';

const USUAL_CONTEXT = 3;

export async function fitHunks(
  hunks: readonly DraftHunk[],
  text: Text,
): Promise<{ edit: Edit; fits: HunkFit[] }> {
  const edit = new Edit(text.lines);
  const fits: HunkFit[] = [];
  let drift = 0;
  for (const hunk of hunks) {
    const place = await placeHunk(hunk, text, hunk.start === undefined ? undefined : hunk.start + drift);
    const { start, refusal } = place;
    const fit: HunkFit =
      start === undefined || refusal !== undefined
        ? { ...place, hunk, faults: hunk.faults, ...(isCutShort(hunk, text, start) && { refusal: CUT_OFF }) }
        : await fitAt(hunk, { ...place, start }, text, edit);
    if (fit.refusal === undefined && start !== undefined && hunk.start !== undefined)
      drift = start - hunk.start;
    fits.push(fit);
    await text.pause();
  }
  return { edit, fits };
}

async function fitAt(
  hunk: DraftHunk,
  place: Place & { start: number },
  text: Text,
  edit: Edit,
): Promise<HunkFit> {
  const { start, fuzz } = place;
  const { lineEnd, faults: found } = compareAt(hunk, text, start);
  const faults = new Set(found);
  const refuse = (refusal: string): HunkFit => ({ hunk, start, refusal, faults: [...faults] });
  const end = start + oldLines(hunk).length;

  if (faults.has('ends-early')) {
    if (wasTrimmed(hunk, text, end)) faults.add('trimmed').delete('ends-early');
    else if (fuzz || !endsInFullContext(hunk, text, end)) return refuse(CUT_OFF);
  }
  if (faults.has('torn')) return refuse(causeOf('torn'));
  const isVouchedFor = isCounted(hunk) && !faults.has('unmarked-context');
  const doubtful = isVouchedFor ? undefined : await doubtfulChange(hunk, faults, text);
  if (doubtful)
    return refuse(`${quoteLine(doubtful)} may be a change, or context that lost its leading space.`);
  if (lineEnd === 'mixed')
    return refuse('The file mixes CRLF and LF here, and the hunk does not match its line ends.');
  const overlap = edit.overlap(hunk, start);
  if (overlap === 'changes') return refuse('An earlier hunk changes the same lines.');

  if (overlap) faults.add('overlap');
  if (fuzz) faults.add('fuzz');
  const isTiedToEnd =
    contextAround(hunk).trailing === 0 && hunk.missing.old === 0 && hunk.start !== undefined;
  if ((hunk.start === 0 && start > 0) || (isTiedToEnd && end < text.lines.length)) faults.add('unanchored');
  edit.add(hunk, start, lineEnd);
  return { ...place, hunk, faults: [...faults] };
}

/** Whether a hunk that cannot be placed fails only in its last line, of which half may be left. */
function isCutShort(hunk: DraftHunk, text: Text, start: number | undefined): boolean {
  return hunk.faults.includes('ends-early') && matchesAt(oldLines(hunk).slice(0, -1), text, start ?? 0);
}

/** Whether all that the hunk lacks is context, which is blank in the file. */
function wasTrimmed(hunk: DraftHunk, text: Text, end: number): boolean {
  const { old: count, new: newCount } = hunk.missing;
  const lost = text.lines.slice(end, end + Math.min(count, USUAL_CONTEXT));
  if (count !== newCount || lost.length !== count || lost.some((line) => gist(line) !== '')) return false;
  const { leading, trailing } = contextAround(hunk);
  return trailing + count >= Math.min(leading, USUAL_CONTEXT) || end + count === text.lines.length;
}

/** A hunk that was cut off seldom ends as a whole one does. */
function endsInFullContext(hunk: DraftHunk, text: Text, end: number): boolean {
  const { leading, trailing } = contextAround(hunk);
  return trailing > 0 && (trailing >= Math.min(leading, USUAL_CONTEXT) || end === text.lines.length);
}

/** A changed line that the file has with its sign, such as an item of a list. */
async function doubtfulChange(
  hunk: DraftHunk,
  faults: ReadonlySet<Fault>,
  text: Text,
): Promise<string | undefined> {
  for (const line of hunk.lines) {
    // While other lines keep their space, a removed line that matches is what it seems.
    if (line.sign === ' ' || (line.sign === '-' && !faults.has('unmarked-context'))) continue;
    if ((await text.placesOf(line.sign + line.text)).length > 0) return line.sign + line.text;
  }
  return undefined;
}
