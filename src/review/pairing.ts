import type { Change, Edit } from './change';
import { isEmpty, type Span } from './diff';

/** An edit of the attempt, with those of its new lines that answer nothing in gold yet. */
interface Offer {
  readonly edit: Edit;
  readonly spare: Set<string>;
  used: boolean;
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
  const wants = gold.edits.map((edit) => {
    const all = offers.get(edit.owner) ?? [];
    // What the base lacks has no place in it: its name alone says that both mean the same thing.
    const isNew = !gold.base.parts.has(edit.owner);
    const near = isNew ? all : all.filter((offer) => touches(edit.before, offer.edit.before));
    return { edit, all, near, isNew, gist: [...gistOf(gold, edit)], answers: [] as Edit[] };
  });
  const accept = ({ gist, answers }: (typeof wants)[number], offer: Offer): void => {
    for (const line of gist) offer.spare.delete(line);
    offer.used = true;
    answers.push(offer.edit);
  };

  // The same lines were replaced, or the same lines were written at the same place.
  for (const want of wants) {
    for (const offer of want.near) {
      const shares = want.gist.some((line) => offer.spare.has(line));
      if (shares || overlaps(want.edit.before, offer.edit.before)) accept(want, offer);
    }
  }
  // The same lines were inserted somewhere else, as imports often are.
  for (const want of wants) {
    if (want.answers.length > 0 || !isEmpty(want.edit.before) || want.gist.length === 0) continue;
    const offer = want.all.find(({ spare }) => want.gist.every((line) => spare.has(line)));
    if (offer) accept(want, offer);
  }
  // Something else was written at the same place.
  for (const want of wants) {
    const unanswered = want.answers.length === 0;
    for (const offer of want.near) {
      if (!offer.used || (unanswered && (want.isNew || offer.spare.size > 0))) accept(want, offer);
    }
  }
  return new Map(wants.map(({ edit, answers }) => [edit, answers]));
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
