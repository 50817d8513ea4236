// Diffs as agents are shown them, which may be cut anywhere, and as they write them.
import type { Edit, Read, Replacement } from '../model/activity';
import { locate, type Place } from './place';
import { isCut, readsOf } from './shown';

interface Hunk {
  readonly newStart?: number;
  readonly lines: string[];
}

interface FileDiff {
  readonly path: string;
  readonly kind: Edit['kind'];
  readonly hunks: Hunk[];
}

/** The new side of each hunk, which is how the file stands. */
export function diffReads(lines: readonly string[], place: Place): Read[] {
  return unifiedFiles(lines, place).flatMap(({ path, hunks }) =>
    hunks.flatMap((hunk) =>
      readsOf(
        path,
        side(hunk, '+').map((text, index) => ({ number: (hunk.newStart ?? 1) + index, text })),
      ),
    ),
  );
}

/** Of a unified diff, or of the `*** Begin Patch` format of Codex. */
export function patchEdits(patch: string, place: Place): Edit[] {
  const lines = patch.replace(/\r?\n$/, '').split(/\r?\n/);
  const files = /^\*\*\* Begin Patch/m.test(patch) ? envelopeFiles(lines, place) : unifiedFiles(lines, place);
  return files.map(({ path, kind, hunks }) => {
    if (kind === 'delete') return { path, kind };
    if (kind === 'change') return { path, kind, replacements: hunks.flatMap(replacementOf) };
    const content = hunks.flatMap((hunk) => side(hunk, '+').map((line) => `${line}\n`)).join('');
    return { path, kind, ...(hunks.length > 0 && { content }) };
  });
}

function replacementOf(hunk: Hunk): Replacement[] {
  const [before, after] = [side(hunk, '-').join('\n'), side(hunk, '+').join('\n')];
  return before === after ? [] : [{ ...(before !== '' && { before }), after }];
}

function side({ lines }: Hunk, mark: '+' | '-'): string[] {
  return lines.filter((line) => [mark, ' ', undefined].includes(line[0])).map((line) => line.slice(1));
}

function unifiedFiles(lines: readonly string[], place: Place): FileDiff[] {
  const files: FileDiff[] = [];
  const nameIn = (line = ''): string =>
    line
      .slice(4)
      .replace(/\t.*/, '')
      .replace(/^[ab]\//, '');
  const isHeader = (index: number): boolean =>
    /^--- /.test(lines[index] ?? '') && /^\+\+\+ /.test(lines[index + 1] ?? '');
  let file: FileDiff | undefined;
  let hunk: Hunk | undefined;
  lines.forEach((line, index) => {
    const header = /^@@ -\S+ \+(\d+)/.exec(line);
    if (isHeader(index)) {
      const [old, name] = [nameIn(line), nameIn(lines[index + 1])];
      const kind = name === '/dev/null' ? 'delete' : old === '/dev/null' ? 'write' : 'change';
      files.push((file = { path: locate(place, kind === 'delete' ? old : name), kind, hunks: [] }));
      hunk = undefined;
    } else if (header) file?.hunks.push((hunk = { newStart: Number(header[1]), lines: [] }));
    else if (/^([ +\\-]|$)/.test(line)) hunk?.lines.push(line);
    else hunk = undefined;
    // The hunks after a cut may be another file's.
    if (isCut(line)) file = undefined;
  });
  return files;
}

function envelopeFiles(lines: readonly string[], place: Place): FileDiff[] {
  const files: FileDiff[] = [];
  for (const line of lines) {
    const [, verb, name] = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)/.exec(line) ?? [];
    const file = files.at(-1);
    if (name !== undefined) {
      if (verb === 'Move to' && file) files.splice(-1, 1, { ...file, kind: 'delete' });
      const kind = verb === 'Add File' ? 'write' : verb === 'Delete File' ? 'delete' : 'change';
      files.push({ path: locate(place, name.trim()), kind, hunks: [{ lines: [] }] });
    } else if (line.startsWith('@@')) file?.hunks.push({ lines: [] });
    else if (!line.startsWith('***')) file?.hunks.at(-1)?.lines.push(line);
  }
  return files;
}
