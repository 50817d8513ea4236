import type { Review, Standing } from '../model/review';
import type { FunctionMark, HunkMark } from './marks';
import { type MarkedFile, summarise } from './review';
import { isSourceFile } from './source';
import { earliest, type FileTrail, type Notice } from './trace/file-trail';
import type { Trace } from './trace/trace';
import { isMiss } from './wording';

export interface Inspected {
  readonly review: Review;
  readonly files: readonly MarkedFile[];
}

/** Tells what was read or seen from what was missed. The marks may have been through this before. */
export async function inspect(marked: readonly MarkedFile[], trace?: Trace): Promise<Inspected> {
  if (!trace?.steps.length) {
    const files = marked.map(unnoticed);
    return { review: summarise(files), files };
  }
  const byPath = new Map(marked.map((file) => [file.path, file]));
  const paths = [...byPath.keys(), ...trace.readPaths.filter((path) => isSourceFile(path))];
  const files: MarkedFile[] = [];
  const reading = { file: 0, function: 0 };
  for (const trail of await trace.trailsOf(paths)) {
    await trace.breathe();
    const file = byPath.get(trail.path);
    const notice = trace.noticeOf(trail.path);
    const isNoticed = (notice.readAt ?? notice.seenAt) !== undefined;
    if (file) files.push(isNoticed ? await noticed(file, notice, trail) : unnoticed(file));
    if (notice.readAt === undefined || trail.base === undefined || !trail.isSource) continue;

    const listed = new Set(file?.functions.map(({ name }) => name));
    if (!file) reading.file++;
    for (const [name, { readAt }] of await trail.functions())
      if (readAt !== undefined && !listed.has(name)) reading.function++;
  }
  return { review: summarise(files, reading), files };
}

async function noticed(file: MarkedFile, notice: Notice, trail: FileTrail): Promise<MarkedFile> {
  const functions = await trail.functions();
  const added = new Set(file.functions.filter((mark) => mark.added).map(({ name }) => name));
  const judge = <Mark extends FunctionMark | HunkMark>(mark: Mark, inBase: Notice, stands: boolean): Mark => {
    if (isMiss(mark.status)) return withNotice(mark, inBase);
    // What the solver wrote is in no line of the base.
    const inText = stands && file.attempt !== undefined ? trail.inText(file.attempt, mark.range) : {};
    return withNotice(mark, { readAt: earliest([inBase, inText]).readAt ?? trail.unplacedEditAt });
  };
  const isNew = (hunk: HunkMark): boolean => hunk.function !== undefined && added.has(hunk.function);
  return {
    ...withNotice(file, notice),
    functions: file.functions.map((mark) => judge(mark, functions.get(mark.name) ?? {}, mark.present)),
    hunks: file.hunks.map((hunk) => judge(hunk, isNew(hunk) ? {} : trail.inBase(hunk.base), !hunk.insertion)),
  };
}

function unnoticed(file: MarkedFile): MarkedFile {
  return {
    ...withNotice(file, {}),
    functions: file.functions.map((mark) => withNotice(mark, {})),
    hunks: file.hunks.map((hunk) => withNotice(hunk, {})),
  };
}

function withNotice<Mark extends Standing>(mark: Mark, { readAt, seenAt }: Notice): Mark {
  if (!isMiss(mark.status)) return { ...mark, step: readAt };
  return { ...mark, status: readAt ? 'read' : seenAt ? 'seen' : 'missed', step: readAt ?? seenAt };
}
