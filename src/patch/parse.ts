import type { Warning } from '../model/job';
import { decodeName } from './names';
import { type Section, sectionsOf } from './sections';

/** No tool applies anything without a file's name. GNU `patch` looks behind an indent, `X` and the `- ` of mail. */
const DIFF_MARK = /^[ \tX]*(?:- )*(?:diff -|Index:|--- |\+\+\+ |\*\*\* |@@)|\\n@@ /m;

/** False only for text that neither Git nor GNU `patch` could apply, such as a comment. A broken diff is a diff. */
export function holdsDiff(patch: Buffer): boolean {
  // Without its mark and NULs, UTF-16 reads as ASCII.
  return DIFF_MARK.test(patch.toString('latin1').replace(/^[\xef\xbb\xbf\xfe\xff]+|\0/g, ''));
}

/** Every path that the patch reads or writes, once, in order. They are untrusted. What is not a patch has none. */
export function touchedPaths(patch: Buffer): string[] {
  return [...new Set(sectionsOf(patch).flatMap(pathsOf))];
}

export function patchWarnings(patch: Buffer): Warning[] {
  return sectionsOf(patch).flatMap((section) =>
    section.hunks
      .filter(({ ignoredLines }) => ignoredLines > 0)
      .map(({ oldSpan, newSpan, ignoredLines }) => ({
        code: 'understated-hunk',
        message:
          `The hunk @@ -${oldSpan} +${newSpan} @@ of ${pathsOf(section).at(-1)} is longer than its header says, ` +
          `so Git ignores its last ${ignoredLines === 1 ? 'changed line' : `${ignoredLines} changed lines`}.`,
      })),
  );
}

export function pathsOf(section: Section): string[] {
  return [section.old.name, section.new.name].flatMap((name) => (name ? [decodeName(name)] : []));
}
