import type { Change, Edit } from './change';
import { isEmpty, type Span } from './diff';

/** An edit of the attempt, with those of its new lines that answer nothing in gold yet. */
interface Offer {
  readonly edit: Edit;
  readonly spare: Set<string>;
  used: boolean;
}

/** An edit of gold, with those of its new lines that nothing answers yet. */
interface Want {
  readonly edit: Edit;
  readonly lacking: Set<string>;
  /** Its owner is not in the base, so there is no place to compare: sharing the name is enough. */
  readonly isNew: boolean;
  readonly near: readonly Offer[];
  readonly answers: Edit[];
}

/**
 * For each edit of gold, the edits of the attempt that answer it; none means that it was missed. Only edits of
 * the same owner are paired. A line answers once, so writing one of two neighbours does not cover the other.
 */
export function pairEdits(gold: Change, attempt: Change): Map<Edit, Edit[]> {
  const offers = new Map<string, Offer[]>();
  for (const edit of attempt.edits) {
    const offer = { edit, spare: gistOf(attempt, edit), used: false };
    if (!offers.get(edit.owner)?.push(offer)) offers.set(edit.owner, [offer]);
  }
  const wants = gold.edits.map((edit): Want => {
    const isNew = !gold.base.parts.has(edit.owner);
    const near = offers.get(edit.owner)?.filter((offer) => isNew || touches(edit.before, offer.edit.before));
    return { edit, lacking: gistOf(gold, edit), isNew, near: near ?? [], answers: [] };
  });
  const unanswered = (): Want[] => wants.filter(({ answers }) => answers.length === 0);

  // The same lines were replaced, or the same lines were written at the same place.
  for (const want of wants) {
    for (const offer of want.near) {
      const shares = [...want.lacking].some((line) => offer.spare.has(line));
      if (shares || overlaps(want.edit.before, offer.edit.before)) accept(want, offer);
    }
  }
  // The same lines were inserted somewhere else, as imports often are.
  for (const want of unanswered().filter(({ edit, lacking }) => isEmpty(edit.before) && lacking.size > 0)) {
    const lines = [...want.lacking];
    const offer = offers.get(want.edit.owner)?.find(({ spare }) => lines.every((line) => spare.has(line)));
    if (offer) accept(want, offer);
  }
  // Something else was written at the same place.
  for (const want of unanswered()) {
    const takesAny = want.isNew || want.lacking.size === 0;
    const offer =
      want.near.find(({ used }) => !used) ?? want.near.find(({ spare }) => takesAny || spare.size > 0);
    if (offer) accept(want, offer);
  }
  // Whatever else touches an edit of gold is no extra.
  for (const want of wants) {
    for (const offer of want.near.filter(({ used }) => !used)) accept(want, offer);
  }
  return new Map(wants.map(({ edit, answers }) => [edit, answers]));
}

function accept({ lacking, answers }: Want, offer: Offer): void {
  for (const line of lacking) if (offer.spare.delete(line)) lacking.delete(line);
  offer.used = true;
  answers.push(offer.edit);
}

/** The new lines that say something. Outside functions, an assignment is known by its target. */
function gistOf({ result }: Change, { owner, after }: Edit): Set<string> {
  const lines = result.lines.slice(after.from, after.to).filter((line) => /[\p{L}\p{N}]/u.test(line));
  const inFunction = result.functions.has(owner);
  return new Set(lines.map((line) => (inFunction ? line : line.replace(/=.*/s, '=')).trim()));
}

function overlaps(a: Span, b: Span): boolean {
  return !isEmpty(a) && !isEmpty(b) && a.from < b.to && b.from < a.to;
}

/** An insertion also touches the lines on either side of it. */
function touches(a: Span, b: Span): boolean {
  return isEmpty(a) || isEmpty(b) ? a.from <= b.to && b.from <= a.to : overlaps(a, b);
}
