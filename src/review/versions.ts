import { isBinary } from '../attempt/submission';
import type { Changes, FileEntry } from '../model/file';
import { versionOf } from '../attempt/mirror/side';
import type { FileVersions } from '../model/review';

/** Every file that gold or the attempt changed, three ways. */
export function threeWays(
  base: ReadonlyMap<string, FileEntry>,
  gold: Changes,
  attempt: Changes,
): FileVersions[] {
  return [...new Set([...gold.keys(), ...attempt.keys()])].map((path) => {
    const after = (changes: Changes): string | undefined =>
      textOf(changes.has(path) ? changes.get(path) : base.get(path));
    return { path, base: textOf(base.get(path)), gold: after(gold), attempt: after(attempt) };
  });
}

/** The text of each file that these changes write. */
export function writtenTexts(changes: Changes): Map<string, string> {
  return new Map(
    [...changes].flatMap(([path, entry]) => (entry ? [[path, textOf(entry) ?? ''] as const] : [])),
  );
}

export function textOf(entry: FileEntry | undefined): string | undefined {
  return isBinary(entry) ? `Binary file ${versionOf(entry)}\n` : entry?.content.toString();
}
