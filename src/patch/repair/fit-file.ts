import { codeOf } from '../../model/errors';
import type { Changes, FileEntry, Files } from '../../model/file';
import { applyPatch } from '../apply';
import { kindOfMode } from '../objects';
import type { Pause } from '../pause';
import type { DraftFile } from './draft';
import type { Edited } from './edit';
import { causeOf, type Fault } from './faults';
import { CUT_OFF, fitHunks, type HunkFit } from './fit-hunks';
import { isSafePath, type Reading, readingsOf } from './paths';
import { splitLines, Text } from './text';

/** What became of all that a patch says of one file. */
export interface FileFit extends Pick<Reading, 'from' | 'to'> {
  readonly changes: Changes;
  readonly faults: readonly Fault[];
  /** Why none of it was applied. */
  readonly refusal?: string;
  readonly hunks: readonly HunkFit[];
  /** The lines that the hunks were set against. */
  readonly lines: readonly string[];
  /** Absent unless a text file was written. */
  readonly result?: Edited;
}

interface Site {
  readonly base: Files;
  /** With the changes so far. */
  readonly current: Files;
  readonly pause: Pause;
  readonly signal?: AbortSignal;
}

const SUBMODULE = '160000';

export async function fitFile(file: DraftFile, site: Site): Promise<FileFit> {
  const readings = readingsOf(file);
  const { from, to, fault } = readings.find((each) => site.current.has(each.from)) ?? readings[0];
  const isMove = file.action === 'rename' || file.action === 'copy';
  // Git takes the source of a rename or a copy as it was before the patch.
  const source = file.action === 'create' ? undefined : (isMove ? site.base : site.current).get(from);
  const untouched: FileFit = {
    from,
    to,
    changes: new Map(),
    faults: fault ? [...file.faults, fault] : file.faults,
    hunks: file.hunks.map((hunk) => ({ hunk, faults: hunk.faults })),
    lines: [],
  };
  const refusal = refusalOf(file, { from, to }, source, site.current);
  if (refusal) return { ...untouched, refusal, lines: splitLines(site.current.get(to)?.content) };
  if (file.binary) return { ...untouched, ...(await fitBinary(file.binary, site)) };

  const text = new Text(splitLines(source?.content), site.pause);
  const { edit, fits } = await fitHunks(file.hunks, text);
  const result = edit.result();
  const studied = { ...untouched, hunks: fits, lines: text.lines };
  const isWhole = fits.every((fit) => fit.refusal === undefined);

  if (file.action === 'delete') {
    if (isWhole && (result.lines.length === 0 || file.style === 'envelope')) {
      return { ...studied, changes: new Map([[from, undefined]]) };
    }
    return {
      ...studied,
      refusal: 'The patch deletes this file, but what it removes is not what the file holds.',
    };
  }
  if (!source && !isWhole) {
    const isCut = fits.some(({ faults }) => faults.includes('ends-early'));
    return {
      ...studied,
      refusal: isCut ? CUT_OFF : 'The patch creates this file, but some of its lines lack their `+`.',
    };
  }
  const kind = kindOfMode(file.mode ?? '') ?? source?.kind ?? 'file';
  const content = Buffer.from(result.lines.join(''), 'latin1');
  if (!isMove && kind === source?.kind && content.equals(source.content)) return studied;
  const changes = new Map<string, FileEntry | undefined>(file.action === 'rename' ? [[from, undefined]] : []);
  return { ...studied, result, changes: changes.set(to, { kind, content }) };
}

function refusalOf(
  file: DraftFile,
  { from, to }: Reading,
  source: FileEntry | undefined,
  current: Files,
): string | undefined {
  const { action, hunks } = file;
  const isMove = action === 'rename' || action === 'copy';
  if (file.needsHunks && hunks.length === 0 && !file.binary) {
    return file.faults.includes('binary-stub')
      ? causeOf('binary-stub')
      : 'No hunk follows its header: the patch may be cut off.';
  }
  if (to === '') return 'A header names no file.';
  if (!isSafePath(from) || !isSafePath(to)) return 'The path lies outside the repository, or inside `.git`.';
  if (!isMove && from !== to) return `Its header names ${from} too, but no rename.`;
  if (file.mode === SUBMODULE || hunks[0]?.lines[0]?.text.startsWith('Subproject commit ')) {
    return 'It is a submodule, whose files a patch does not hold.';
  }
  // Git lets a hunk that expects nothing create its file.
  const fillsEmptyFile =
    action === 'edit' &&
    hunks.length === 1 &&
    hunks[0]?.start === 0 &&
    hunks[0].lines.every(({ sign }) => sign === '+');
  if (action !== 'create' && !source && !fillsEmptyFile) {
    return `The patch ${action === 'copy' ? 'copies' : `${action}s`} ${isMove ? from : 'this file'}, but it does not exist.`;
  }
  if ((action === 'create' || isMove) && current.has(to)) {
    return `The patch creates ${isMove ? to : 'this file'}, but it already exists.`;
  }
  if (source?.kind === 'link' && hunks.some(({ lines }) => lines.some(({ text }) => text.endsWith('\n')))) {
    return 'The patch takes this for a file, but it is a symbolic link.';
  }
  return undefined;
}

async function fitBinary(
  section: Buffer,
  { current, signal }: Site,
): Promise<{ changes: Changes } | { refusal: string }> {
  try {
    return { changes: await applyPatch(section, current, { signal }) };
  } catch (error) {
    if (codeOf(error) !== 'patch-failed') throw error;
    return { refusal: 'Its binary data is damaged, or was made from another version of the file.' };
  }
}
