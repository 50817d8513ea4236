import { BenchError } from '../../model/errors';
import type { Changes, FileEntry, Files } from '../../model/file';
import type { Misfit } from '../../model/misfit';
import { type ApplyOptions, applyPatch } from '../apply';
import { holdsDiff } from '../parse';
import { pauser } from '../pause';
import { quoteLine } from './compare';
import { type Draft, readDraft } from './draft';
import { causeOf } from './faults';
import { type FileFit, fitFile } from './fit-file';
import { readingsOf } from './paths';

/** A patch that Git rejects, set against its files. */
export interface Study {
  readonly draft: Draft;
  readonly files: readonly FileFit[];
  readonly changes: Changes;
  /** What belongs to none of `files`. */
  readonly strays: readonly Misfit[];
}

/** Each section for a file costs a pass over all of it. */
const MAX_VISITS = 20;

/** What Git makes of the patch as given: its changes, or Git's complaints. */
export async function askGit(
  patch: Buffer,
  base: Files,
  options: ApplyOptions,
): Promise<{ changes: Changes } | { complaints: readonly string[] }> {
  try {
    return { changes: await applyPatch(patch, base, options) };
  } catch (error) {
    if (error instanceof BenchError && error.code === 'patch-failed') return { complaints: error.details };
    throw error;
  }
}

export async function studyPatch(
  patch: Buffer,
  base: Files,
  { without = [], signal }: ApplyOptions,
): Promise<Study> {
  const draft = readDraft(patch);
  const current = new Map(base);
  const site = { base, current, pause: pauser(signal), signal };
  const changes = new Map<string, FileEntry | undefined>();
  const files: FileFit[] = [];
  const visits = new Map<string, number>();
  const overflow = new Map<string, Misfit>();
  for (const file of draft.files) {
    const readings = readingsOf(file);
    if (without.includes(readings[0].to)) continue;
    const path = readings.find(({ from }) => visits.get(from) === MAX_VISITS)?.from;
    if (path !== undefined) {
      overflow.set(path, { path, reason: `Only the first ${MAX_VISITS} of its sections were tried.` });
      continue;
    }
    const fit = await fitFile(file, site);
    visits.set(fit.from, (visits.get(fit.from) ?? 0) + 1);
    files.push(fit);
    for (const [path, entry] of fit.changes) {
      changes.set(path, entry);
      if (entry) current.set(path, entry);
      else current.delete(path);
    }
    await site.pause();
  }
  const clashes = folderClashes(current, base);
  for (const { path } of clashes) changes.delete(path);
  return { draft, files, changes, strays: [...straysOf(draft, patch), ...overflow.values(), ...clashes] };
}

/** New files that would make one name both a file and a folder. */
function folderClashes(files: Files, base: Files): Misfit[] {
  const clashes = new Map<string, Misfit>();
  for (const inner of files.keys()) {
    for (const { index } of inner.matchAll(/\//g)) {
      const outer = inner.slice(0, index);
      const path = base.has(inner) ? outer : inner;
      if (files.has(outer))
        clashes.set(path, { path, reason: `${outer} would be both a file and a folder.` });
    }
  }
  return [...clashes.values()];
}

function straysOf({ files, strays, faults }: Draft, patch: Buffer): Misfit[] {
  if (faults.includes('context-diff')) return [{ path: '', reason: causeOf('context-diff') }];
  if (files.length === 0 && strays.length === 0) {
    return [
      { path: '', reason: holdsDiff(patch) ? 'It holds no hunk that names its file.' : 'It holds no diff.' },
    ];
  }
  return strays.map(({ line, text }) => ({
    path: '',
    reason: text.startsWith('Binary files ')
      ? `${causeOf('binary-stub')} Its line ${line} is ${quoteLine(text)}.`
      : `Its line ${line}, ${quoteLine(text)}, belongs to no ${text.startsWith('@@') ? 'file' : 'hunk'}.`,
  }));
}
