import { type CoveredFile, type FileLines, type Reach, unionOf } from '../model/line-coverage';
import { diffRuns } from '../review/diff';

/** The executable lines of `after` that are new. A statement is new if any of its lines is. */
export function addedLines({ executable, lastLines }: FileLines, before: string, after: string): number[] {
  const isNew: boolean[] = [];
  for (const run of diffRuns(before.split(/\r?\n/), after.split(/\r?\n/)))
    for (let index = run.after.from; index < run.after.to; index++) isNew[index] = true;
  return executable.filter((line) => isNew.slice(line - 1, lastLines?.get(line) ?? line).includes(true));
}

export function unreachedOf({ added, executed }: CoveredFile): number[] {
  const ran = new Set(executed);
  return added.filter((line) => !ran.has(line));
}

export function reachOf(files: readonly CoveredFile[]): Reach {
  const count = (linesOf: (file: CoveredFile) => readonly number[] | undefined): number | undefined => {
    let total: number | undefined;
    for (const file of files) {
      const lines = linesOf(file);
      const ran = new Set(lines);
      if (lines) total = (total ?? 0) + file.added.filter((line) => ran.has(line)).length;
    }
    return total;
  };
  const reached = count(({ executed }) => executed) ?? 0;
  const inTests = count(({ byTest }) => byTest && unionOf(byTest.values()));
  return {
    added: count(({ added }) => added) ?? 0,
    reached,
    failToPass: count(({ byGroup }) => byGroup?.failToPass),
    passToPass: count(({ byGroup }) => byGroup?.passToPass),
    outsideTests: inTests === undefined ? undefined : reached - inTests,
  };
}

/** The added lines that never ran, joined where no other executable line lies between them. */
export function gapsOf(file: CoveredFile): { readonly start: number; readonly end: number }[] {
  const unreached = new Set(unreachedOf(file));
  const gaps: { start: number; end: number }[] = [];
  for (const [index, line] of file.executable.entries()) {
    if (!unreached.has(line)) continue;
    const end = file.lastLines?.get(line) ?? line;
    const open = unreached.has(file.executable[index - 1] ?? 0) ? gaps.at(-1) : undefined;
    if (open) open.end = end;
    else gaps.push({ start: line, end });
  }
  return gaps;
}
