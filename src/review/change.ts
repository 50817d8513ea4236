// What one patch did to one file. Each definition is compared with its namesake, not with whatever stood at its
// place, so moving a function changes nothing, and ten functions added in a row are ten edits.
import { areSame, diffRuns, type Run, type Span } from './diff';
import { type Outline, type Part } from './outline';

/** A run of changed lines within one owner. */
export interface Edit extends Run {
  readonly owner: string;
}

export interface Change {
  readonly base: Outline;
  readonly result: Outline;
  /** In the order of the result. */
  readonly edits: readonly Edit[];
  /** The functions that were added, removed or given another text. */
  readonly functions: ReadonlySet<string>;
  /** For each line of the base, the line or gap that took its place. */
  readonly places: readonly (Span | undefined)[];
}

export function changeBetween(base: Outline, result: Outline): Change {
  const places: (Span | undefined)[] = [];
  const origins: (Span | undefined)[] = [];
  const edits: Edit[][] = [];
  const isLoose = (owner: string): boolean =>
    result.definitions !== undefined && !base.functions.has(owner) && !result.functions.has(owner);

  for (const [owner, before] of base.parts) {
    const after = result.parts.get(owner);
    if (!after) continue;
    const runs = diffRuns(before.map(textOf), after.map(textOf));
    trace(places, before, after, runs);
    trace(origins, after, before, runs.map(flip));
    for (const run of runs) {
      const removed = blocks(before.slice(run.before.from, run.before.to), isLoose(owner));
      const added = blocks(after.slice(run.after.from, run.after.to), isLoose(owner));
      edits.push(
        Array.from({ length: Math.max(removed.length, added.length) }, (_, index) => ({
          owner,
          before: removed[index] ?? gapAt(before, run.before.to),
          after: added[index] ?? gapAt(after, run.after.to),
        })),
      );
    }
  }
  for (const [owner, parts] of base.parts) {
    if (result.parts.has(owner)) continue;
    edits.push(
      blocks(parts, isLoose(owner)).map((before) => ({
        owner,
        before,
        after: gapAfter(places, before.from),
      })),
    );
  }
  for (const [owner, parts] of result.parts) {
    if (base.parts.has(owner)) continue;
    edits.push(
      blocks(parts, isLoose(owner)).map((after) => ({ owner, before: gapAfter(origins, after.from), after })),
    );
  }

  const matters = ({ owner, before, after }: Edit): boolean =>
    !isLoose(owner) || hasCode(base.lines, before) || hasCode(result.lines, after);
  return {
    base,
    result,
    places,
    edits: edits
      .flat()
      .filter(matters)
      .sort((a, b) => a.after.from - b.after.from || a.before.from - b.before.from),
    functions: changedFunctions(base, result),
  };
}

/** The gap just after the place of this line, or of the nearest line above it that has one. */
export function gapAfter(places: readonly (Span | undefined)[], line: number): Span {
  while (line >= 0 && !places[line]) line--;
  const to = places[line]?.to ?? 0;
  return { from: to, to };
}

function changedFunctions(base: Outline, result: Outline): Set<string> {
  const isChanged = (name: string): boolean => {
    const [before, after] = [base.functions.get(name), result.functions.get(name)];
    return !before || !after || !areSame(before.lines, after.lines);
  };
  const names = [...result.functions.keys(), ...base.functions.keys()];
  return new Set(names.filter(isChanged));
}

/** Records where each line of `from` is in `to`. A nested definition that both have is traced by its own turn. */
function trace(
  places: (Span | undefined)[],
  from: readonly Part[],
  to: readonly Part[],
  runs: readonly Run[],
): void {
  let next = 0;
  from.forEach((part, index) => {
    while (index >= (runs[next]?.before.to ?? Infinity)) next++;
    const [passed, run] = [runs[next - 1], runs[next]];
    const changed = run && index >= run.before.from;
    const place = changed
      ? gapAt(to, run.after.to)
      : to[index + (passed ? passed.after.to - passed.before.to : 0)];
    if (!part.nested) places[part.from] = place;
    else if (changed) for (let line = part.from; line < part.to; line++) places[line] ??= place;
  });
}

/** Unbroken stretches of an owner's own lines. Outside functions, blank lines at their ends are only spacing. */
function blocks(parts: readonly Part[], trimmed: boolean): Span[] {
  const groups: Part[][] = [];
  for (const part of parts.filter(({ nested }) => !nested)) {
    const group = groups.at(-1);
    if (group?.at(-1)?.to === part.from) group.push(part);
    else groups.push([part]);
  }
  const counts = ({ text }: Part): boolean => !trimmed || text.trim() !== '';
  return groups.flatMap((group) => {
    const [first, last] = [group.find(counts), group.findLast(counts)];
    return first && last ? [{ from: first.from, to: last.to }] : [];
  });
}

/** The gap in the file before this index of an owner's parts. */
function gapAt(parts: readonly Part[], index: number): Span {
  const line = parts[index - 1]?.to ?? parts[0]?.from ?? 0;
  return { from: line, to: line };
}

/** The brace that closes a new class says nothing that its first line did not. */
function hasCode(lines: readonly string[], { from, to }: Span): boolean {
  return lines.slice(from, to).some((line) => /[^\s{};]/.test(line));
}

const textOf = ({ text }: Part): string => text;
const flip = ({ before, after }: Run): Run => ({ before: after, after: before });
