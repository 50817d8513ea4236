// Each note is a file of its own, written whole, so two windows need no lock and damage costs one note.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rm } from 'node:fs/promises';
import type { Attempt } from '../attempt/attempt';
import { ignoreAbsence, writeJson } from '../attempt/json-file';
import { codeOf } from '../model/errors';
import type { Job } from '../model/job';
import { isRow, parseJson } from '../model/json';
import type { LineRange } from '../model/review';

export const NOTES_FOLDER = 'notes';
const VERSION = 1;
const SIDES = ['attempt', 'gold', 'test'] as const;

export interface NotedFile {
  /** Whose file it is. `test` is a read-only file from where the tests ran. */
  readonly side: (typeof SIDES)[number];
  readonly path: string;
}

/** Only `text` ever changes. Where its lines are now is worked out from `source`. */
export interface Note extends NotedFile, LineRange {
  readonly id: string;
  readonly text: string;
  /** The whole file, as it was when the note was written. */
  readonly source: string;
  /** ISO 8601. */
  readonly createdAt: string;
}

export function newNote(fields: Omit<Note, 'id' | 'createdAt'>): Note {
  return { id: randomUUID(), createdAt: new Date().toISOString(), ...fields };
}

/** It brings back a note that another window has deleted meanwhile, rather than lose what was typed. */
export async function saveNote(attempt: Attempt, { id, ...note }: Note): Promise<void> {
  // Not recursive: that would bring a deleted attempt's folder back.
  await mkdir(attempt.file(NOTES_FOLDER)).catch((error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
  });
  await writeJson(fileOf(attempt, id), { version: VERSION, ...note });
}

export function deleteNote(attempt: Attempt, { id }: Note): Promise<void> {
  return rm(fileOf(attempt, id), { force: true });
}

/** Oldest first. One that cannot be read is reported, and left as it is. */
export async function readNotes(attempt: Attempt, job: Job): Promise<Note[]> {
  const names = (await readdir(attempt.file(NOTES_FOLDER)).catch(ignoreAbsence)) ?? [];
  const notes: Note[] = [];
  for (const id of names.flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? [])) {
    const file = fileOf(attempt, id);
    const text = await readFile(file, 'utf8').catch(ignoreAbsence);
    if (text === undefined) continue;
    const stored = parseJson(text);
    if (isNote(stored)) notes.push({ ...stored, id });
    else
      job.warn({
        code: 'unreadable-note',
        message: `${file} is damaged or from a newer Benchside, so that note is not shown.`,
      });
  }
  return notes.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

function fileOf(attempt: Attempt, id: string): string {
  return attempt.file(NOTES_FOLDER, `${id}.json`);
}

function isNote(value: unknown): value is Omit<Note, 'id'> {
  if (!isRow(value) || value.version !== VERSION || !SIDES.some((side) => side === value.side)) return false;
  const { path, text, source, createdAt, start, end } = value;
  return (
    [path, text, source, createdAt].every((each) => typeof each === 'string') &&
    [start, end].every((line) => Number.isInteger(line) && Number(line) >= 1)
  );
}
