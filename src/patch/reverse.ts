import { BenchError } from '../model/errors';
import { quote } from './names';
import { pathsOf } from './parse';
import { type Hunk, type Section, sectionsOf, type Side } from './sections';

const REGULAR_FILE = '100644';

/** The patch that undoes this one, in Git's format. Files named in `without` are left out. */
export function reversePatch(patch: Buffer, { without = [] }: { without?: readonly string[] } = {}): Buffer {
  const sections = sectionsOf(patch).filter(
    (section) => !pathsOf(section).some((path) => without.includes(path)),
  );
  // Order only matters when a path is changed twice, as when a file becomes a link.
  const paths = sections.flatMap((section) => [...new Set(pathsOf(section))]);
  if (new Set(paths).size < paths.length) sections.reverse();
  const lines = sections.flatMap(reverseSection);
  return Buffer.from(lines.map((line) => `${line}\n`).join(''), 'latin1');
}

function reverseSection(section: Section): string[] {
  const { old: after, new: before, hunks, binary, copy } = section;
  if (copy) {
    throw new BenchError(
      'patch-failed',
      `The patch copies ${pathsOf(section).join(' to ')}, which cannot be undone.`,
      {
        remedy: 'Write the patch again with `git diff --no-renames`.',
      },
    );
  }
  const header = gitHeader(before, after);
  const [from, to] = [label('a', before), label('b', after)];
  if (binary?.length === 2) {
    return [...header, 'GIT binary patch', ...binary.toReversed().flatMap((block) => [...block, ''])];
  }
  if (binary) return [...header, `Binary files ${from} and ${to} differ`];
  if (hunks.length === 0) return header;
  return [...header, `--- ${terminated(from)}`, `+++ ${terminated(to)}`, ...hunks.flatMap(reverseHunk)];
}

function gitHeader(before: Side, after: Side): string[] {
  const lines = [
    `diff --git ${label('a', before.name ? before : after)} ${label('b', after.name ? after : before)}`,
  ];
  const keepsMode = before.name && after.name && before.mode === after.mode;
  if (!before.name) lines.push(`new file mode ${after.mode ?? REGULAR_FILE}`);
  else if (!after.name) lines.push(`deleted file mode ${before.mode ?? REGULAR_FILE}`);
  else {
    if (!keepsMode)
      lines.push(`old mode ${before.mode ?? REGULAR_FILE}`, `new mode ${after.mode ?? REGULAR_FILE}`);
    if (before.name !== after.name)
      lines.push(`rename from ${quote(before.name)}`, `rename to ${quote(after.name)}`);
  }
  if (before.blob)
    lines.push(`index ${before.blob}..${after.blob}${keepsMode && after.mode ? ` ${after.mode}` : ''}`);
  return lines;
}

function label(prefix: string, { name }: Side): string {
  return name ? quote(`${prefix}/${name}`) : '/dev/null';
}

function terminated(name: string): string {
  return name.includes(' ') ? `${name}\t` : name;
}

/** Keeps removals ahead of additions, and each `\ No newline` note behind its own line. */
function reverseHunk({ oldSpan, newSpan, heading, lines }: Hunk): string[] {
  const reversed = [`@@ -${newSpan} +${oldSpan} @@${heading}`];
  const additions: string[] = [];
  let last = reversed;
  for (const line of lines) {
    if (line.startsWith('\\')) last.push(line);
    else if (line.startsWith('-')) (last = additions).push(`+${line.slice(1)}`);
    else if (line.startsWith('+')) (last = reversed).push(`-${line.slice(1)}`);
    else {
      for (const addition of additions.splice(0)) reversed.push(addition);
      (last = reversed).push(line);
    }
  }
  return reversed.concat(additions);
}
