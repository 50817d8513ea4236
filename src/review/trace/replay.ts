// What each kind of event does to a draft, and which of its lines it was about.
import type { Edit, Read, Replacement, Sighting } from '../../model/activity';
import type { Span } from '../diff';
import type { Draft, Line, Spliced } from './draft';
import { keyOf, linesOf, locate, nearest, standsAt } from './matching';

/** The text shown outranks its numbers. Where it differs from the draft, it reveals an edit, which is made. */
export function replayRead(draft: Draft, { start, end, lines }: Read): readonly Line[] {
  const hint = start === undefined ? undefined : Math.max(0, start - 1);
  if (!lines?.length) return hint === undefined ? [] : draft.lines.slice(hint, end);
  const shown = lines.map(keyOf);
  const stated = hint === undefined ? [] : draft.lines.slice(hint, hint + shown.length);
  if (shown.every((key, index) => stated[index]?.key === key)) return stated;
  const span = locate(draft.keys, shown, hint) ?? gapAt(draft, hint);
  return span ? draft.splice(span, lines).lines : [];
}

export function replayHit(draft: Draft, { line, text }: Sighting): Line | undefined {
  const stated = line === undefined ? undefined : draft.lines[line - 1];
  const key = keyOf(text ?? '');
  if (key === '' || stated?.key.includes(key)) return stated;
  const found = indexesWhere(draft.lines, (each) => each.key === key);
  // With no number, a line that the file has twice could be either.
  if (line === undefined && found.length > 1) return undefined;
  return draft.lines[nearest(found, (line ?? 1) - 1) ?? -1];
}

/** One entry for each place that it changed, and none if the log does not tell where. */
export function replayEdit(
  draft: Draft,
  { kind, content, replacements = [], isRevert }: Edit,
  base?: string,
): Spliced[] {
  const whole = { from: 0, to: draft.lines.length };
  if (isRevert) return [draft.splice(whole, linesOf(base))];
  if (kind === 'change') return replacements.flatMap((replacement) => replace(draft, replacement) ?? []);
  return kind === 'write' && content === undefined ? [] : [draft.splice(whole, linesOf(content))];
}

function replace(draft: Draft, { before, after, start, end }: Replacement): Spliced | undefined {
  const hint = start === undefined ? undefined : Math.max(0, start - 1);
  if (!before?.trim()) {
    const from = gapAt(draft, hint)?.from;
    if (from === undefined) return undefined;
    return draft.splice({ from, to: Math.max(from, end ?? from) }, linesOf(after));
  }
  const texts = draft.lines.map(({ text }) => text);
  const parts = before.split(/\r?\n/);
  const at = nearest(
    indexesWhere(texts, (_, index) => standsAt(texts, parts, index)),
    hint ?? 0,
  );
  if (at !== undefined) {
    const span = { from: at, to: Math.min(at + parts.length, texts.length) };
    const old = `${texts.slice(span.from, span.to).join('\n')}\n`;
    return draft.splice(span, linesOf(old.replace(parts.join('\n'), () => after)));
  }
  const span = locate(draft.keys, linesOf(before).map(keyOf), hint);
  return span && draft.splice(span, linesOf(after));
}

function gapAt({ lines }: Draft, index: number | undefined): Span | undefined {
  const at = lines.length === 0 ? 0 : index && Math.min(index, lines.length);
  return at === undefined ? undefined : { from: at, to: at };
}

function indexesWhere<T>(items: readonly T[], test: (item: T, index: number) => boolean): number[] {
  const indexes: number[] = [];
  items.forEach((item, index) => test(item, index) && indexes.push(index));
  return indexes;
}
