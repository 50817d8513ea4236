import type { Definition } from '../symbols/functions';
import { diffRuns } from './diff';

/**
 * One unclosed bracket or string can hide every definition below it from the parser, and they would all count
 * as removed. So in a broken text, the base's definitions are followed through a diff, and the parser is
 * believed only about lines that are new.
 */
export function recoverDefinitions(
  base: { readonly lines: readonly string[]; readonly definitions: readonly Definition[] },
  broken: { readonly lines: readonly string[]; readonly definitions: readonly Definition[] },
): Definition[] {
  const moved = survivingLines(base.lines, broken.lines);
  const old = new Set(moved.values());
  const followed = base.definitions.flatMap((definition): Definition[] => {
    const nameLine = moved.get(definition.nameLine);
    if (nameLine === undefined) return [];
    let [first, last] = [definition.start, definition.end];
    while (!moved.has(first)) first++;
    while (!moved.has(last)) last--;
    let end = moved.get(last) ?? nameLine;
    const depth = (line: number): number => broken.lines[line - 1]?.search(/\S/) ?? -1;
    for (let line = end + 1; line <= broken.lines.length && !old.has(line); line++) {
      if (depth(line) > depth(nameLine)) end = line;
      else if (depth(line) >= 0) break;
    }
    return [{ ...definition, start: moved.get(first) ?? nameLine, end, nameLine }];
  });
  const written = broken.definitions.filter(({ nameLine }) => !old.has(nameLine));
  return [...followed, ...written.flatMap((definition) => fitAmong(followed, definition))].sort(
    (a, b) => a.start - b.start || b.end - a.end,
  );
}

/** Gives a new definition the class that it stands in, and stops it short of the next old one. */
function fitAmong(followed: readonly Definition[], definition: Definition): Definition[] {
  const { nameLine } = definition;
  const outer = followed.findLast(({ start, end }) => start <= nameLine && nameLine <= end);
  if (outer?.kind === 'function') return [];
  const isNamedRight = !outer || definition.name.startsWith(`${outer.name}.`);
  const name = isNamedRight ? definition.name : `${outer.name}.${definition.name.split('.').at(-1)}`;
  const next = followed.find((other) => other.start > nameLine && !other.name.startsWith(`${name}.`));
  return [{ ...definition, name, end: Math.min(definition.end, (next?.start ?? Infinity) - 1) }];
}

/** The number that each unchanged line has afterwards, by the number it had before. */
function survivingLines(before: readonly string[], after: readonly string[]): Map<number, number> {
  const moved = new Map<number, number>();
  let [line, shift] = [0, 0];
  const keepUpTo = (last: number): void => {
    while (++line <= last) moved.set(line, line + shift);
  };
  for (const run of diffRuns(before, after)) {
    keepUpTo(run.before.from);
    [line, shift] = [run.before.to, run.after.to - run.before.to];
  }
  keepUpTo(before.length);
  return moved;
}
