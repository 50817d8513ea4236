// Sets what a script would do against what its output and exit status say that it did.
import { combine, type Effects } from '../effects';
import { Memory } from '../memory';
import { isDefinite, locate, type Place } from '../place';
import { shownLines } from '../shown';
import { complaintIn, isAbout, isSyntaxError } from './complaints';
import { divide } from './divide';
import { showsFiles } from './meaning';
import { type Outcome, outcomesOf } from './outcomes';
import { planScript } from './plan';
import { printed } from './printed';
import { hasPassed } from './verdict';

/** A script that patches a file often says so when it does not find the place, and exits with 0. */
const GAVE_UP = /not found|n(o|')t find|^Traceback/im;

/** What `xargs` makes of the 1 of a search with no hit. */
const XARGS_FAILURE = 123;

export interface CommandRun {
  readonly command: string;
  /** Both streams, as shown. */
  readonly output: string;
  readonly exitCode?: number;
  /** How many lines the output had before it was cut, if that is known. */
  readonly totalLines?: number;
}

/** The effects of one command line. Paths under `root` come out relative to it. */
export async function interpretCommand(run: CommandRun & Place): Promise<Effects> {
  return (await followCommand(run, { root: run.root, cwd: run.cwd }, new Memory())).effects;
}

/** As `interpretCommand`, for one of a series. It also tells where the shell is left. */
export async function followCommand(
  run: CommandRun,
  start: Place,
  memory: Memory,
): Promise<{ effects: Effects; place: Place }> {
  const lines = shownLines(run.output, run.totalLines);
  if (run.exitCode !== 0 && lines.slice(0, 3).some(isSyntaxError))
    return { effects: combine([{ failed: true }]), place: start };
  const said = lines.map(complaintIn);
  const isMissing = (folder: string): boolean =>
    said.some((each) => each?.program === 'cd' && each.name === folder);
  const { actions, place } = await planScript(run.command, start, memory, isMissing);
  const complaints = said.map((each) =>
    each && actions.some((action) => isAbout(each, action)) ? each : undefined,
  );
  const output = lines.filter((_, index) => !complaints[index]);
  const outcomes = outcomesOf(
    actions,
    complaints.flatMap((each) => each ?? []),
    run.exitCode,
    output.length === 0,
  );

  const text = outcomes.some(({ stages }) => stages.some(({ check, isOpaque }) => check ?? isOpaque))
    ? lines.join('\n')
    : '';
  const effects = combine([
    ...shownBy(outcomes, output),
    ...outcomes.flatMap((outcome) => doneBy(outcome, text)),
  ]);
  return { effects, place };
}

function shownBy(outcomes: readonly Outcome[], lines: readonly string[]): Partial<Effects>[] {
  const parts = outcomes.flatMap((outcome) => {
    const { complaints, place, prints } = outcome;
    if (complaints.some(({ name }) => name === undefined)) return [];
    const refused = complaints.map(({ name = '' }) => locate(place, name));
    return prints
      .filter((printout) => !(printout.kind === 'view' && refused.includes(printout.path)))
      .map((printout) => ({ outcome, printout }));
  });
  const shares = divide(
    parts.map(({ printout }) => printout),
    lines,
  );
  return parts.map(({ outcome, printout }, index) => {
    const share = shares[index]!;
    const isDoubtful = outcome.isConditional && share.isMixed && showsFiles(printout);
    return (isDoubtful ? undefined : printed(printout, share)) ?? { uninterpreted: [outcome.text] };
  });
}

function doneBy(outcome: Outcome, output: string): Partial<Effects>[] {
  const { stages, complaints, exitCode, place, text, isConditional } = outcome;
  const missingPaths = complaints.flatMap(({ name, isMissing }) =>
    isMissing && name ? [locate(place, name)] : [],
  );
  const parts = stages.map((stage, index): Partial<Effects> => {
    const { check, lookup, purpose, isOpaque, isQuestion, edits = [] } = stage;
    const status = index === stages.length - 1 ? exitCode : undefined;
    const isRefused = complaints.some((each) => isAbout(each, { ...outcome, stages: [stage] }));
    const failed =
      isRefused || (Boolean(status) && !check && !(isQuestion && (status === 1 || status === XARGS_FAILURE)));
    const definite = edits.filter(({ path }) => isDefinite(path));
    // Of several files, only those complained of were left alone.
    const isSpared = (path: string): boolean =>
      definite.length > 1 &&
      /^(sed|rm)$/.test(stage.argv[0] ?? '') &&
      missingPaths.length > 0 &&
      !missingPaths.includes(path);
    const made = definite.filter(({ path }) => !failed || isSpared(path));
    const isUnsure = isOpaque || definite.length < edits.length || (isConditional && edits.length > 0);
    const passed = check && hasPassed(check, output, status);
    return {
      failed,
      purpose,
      edits: isConditional || (isOpaque && GAVE_UP.test(output)) ? [] : made,
      failedEdits: definite
        .filter((edit) => !made.includes(edit) && edit.kind !== 'delete')
        .map(({ path }) => path),
      uninterpreted: isUnsure && !isRefused ? [text] : [],
      lookups: lookup && [{ source: lookup, command: text }],
      check: check && !isRefused ? { ...check, passed } : undefined,
    };
  });
  return [...parts, { missingPaths: missingPaths.filter(isDefinite) }];
}
