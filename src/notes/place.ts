import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Attempt } from '../attempt/attempt';
import { nameProblem } from '../attempt/mirror/paths';
import type { Changes } from '../model/file';
import { decodeText } from '../model/text';
import { writtenTexts } from '../review/versions';
import { type Followed, followNote, renamedTo } from './follow';
import type { Note } from './store';

/** A note where it now belongs. With its file gone, that is in the text that it was written on. */
export interface PlacedNote extends Omit<Followed, 'fate'> {
  readonly note: Note;
  readonly path: string;
  readonly fate: Followed['fate'] | 'file-gone';
  /** The text that `start` and `end` count in. */
  readonly source: string;
}

const FATES: Record<PlacedNote['fate'], string> = {
  same: '',
  changed: 'the line has changed since',
  gone: 'the line is gone',
  'file-gone': 'the file is gone',
};

export function fateLabel({ fate }: PlacedNote): string {
  return FATES[fate];
}

export function placeIn(note: Note, source: string | undefined, path = note.path): PlacedNote {
  return source === undefined
    ? { note, path, start: note.start, end: note.end, source: note.source, fate: 'file-gone' }
    : { note, path, source, ...followNote(note, source) };
}

/** For a note on a file of the attempt. `unsaved` holds the texts that an editor has and the disk lacks. */
export async function placeInAttempt(
  note: Note,
  attempt: Attempt,
  changes: Changes,
  unsaved: ReadonlyMap<string, string> = new Map(),
): Promise<PlacedNote> {
  const read = async (path: string | undefined): Promise<string | undefined> =>
    path === undefined || nameProblem(path, process.platform)
      ? undefined
      : (unsaved.get(path) ?? readFile(join(attempt.folder, path)).then(decodeText, () => undefined));
  const text = await read(note.path);
  if (text !== undefined) return placeIn(note, text);
  const base = await attempt.baseline.versions();
  const path = renamedTo(
    note.source,
    writtenTexts(new Map([...changes].filter(([each]) => !base.has(each)))),
  );
  return placeIn(note, await read(path), path);
}
