import { HIGH, MEDIUM } from '../../model/attribution';
import { groupBy } from '../../model/multimap';
import { clip, listed } from '../../model/text';
import {
  type Act,
  type Found,
  isEdited,
  numbersOf,
  pathsOf,
  type Rule,
  sureIf,
  sureOfAbsence,
} from './evidence';
import { unchecked } from './verification';

const MANY_TRIES = 3;
const COMMAND_CHARS = 60;

export const repairNotReverified: Rule = (evidence) => {
  const { edit, check } = unchecked(evidence.acts) ?? {};
  if (!edit || check?.check?.passed !== false) return undefined;
  return {
    confidence: sureOfAbsence(evidence, evidence.acts.slice(edit.number)),
    message: `After a check failed, the solver edited ${listed(edit.sourceEdits)} and ran nothing again.`,
    steps: [check.number, edit.number],
    files: edit.sourceEdits,
  };
};

export const repeatedIneffectiveAttempt: Rule = ({ acts }) => {
  let edits = 0;
  const checks = acts.flatMap((act) => {
    edits += act.sourceEdits.length;
    return act.check ? [{ act, edits }] : [];
  });
  for (const runs of groupBy(checks, ({ act }) => act.check?.targets.join(' ') || act.command).values()) {
    const failures = runs.slice(runs.findLastIndex(({ act }) => act.check?.passed !== false) + 1);
    // The run that shows the bug before any edit is no attempt to fix it.
    const tries = failures.filter(({ edits }, index) => edits > (failures[index - 1]?.edits ?? 0));
    const [first] = tries;
    if (!first || tries.length < MANY_TRIES) continue;
    const outputs = new Set(tries.map(({ act }) => act.output.replace(/0x\w+|\d+/g, '')));
    return {
      confidence: sureIf(outputs.size === 1),
      message: `${quoted(first.act)} failed after each of ${tries.length} rounds of edits, and never passed again.`,
      steps: tries.map(({ act }) => act.number),
      files: acts.slice(first.act.number, tries.at(-1)?.act.number).flatMap((act) => act.sourceEdits),
    };
  }
  return undefined;
};

export const retryWithoutChange: Rule = ({ acts }) => {
  let longest: Act[] = [];
  let streak: Act[] = [];
  for (const act of acts.filter(({ tool }) => tool !== 'message')) {
    // An editing tool's call in one line leaves out its text, so only the same answer shows it to be the same.
    const [first] = streak;
    const isSame = first?.command === act.command && (!act.failed || first.output === act.output);
    const hasFailed = (act.failed || act.check?.passed === false) && act.edits.length === 0;
    if (!isSame || !hasFailed) streak = [];
    if (hasFailed) streak.push(act);
    if (streak.length > longest.length) longest = streak;
  }
  if (!longest[0] || longest.length < 2) return undefined;
  return {
    confidence: sureIf(longest.length >= MANY_TRIES),
    message: `${quoted(longest[0])} failed ${longest.length} times in a row, with nothing done in between.`,
    steps: numbersOf(longest),
  };
};

export const revertedOwnChange: Rule = ({ acts, gold, outcome }) => {
  // `sed -i` succeeds where it matches nothing, so an edit of unknown text may never have been there to undo.
  const certain = pathsOf(
    acts
      .flatMap(({ edits }) => edits)
      .filter(({ kind, replacements, isRevert }) => kind !== 'change' || replacements?.length || isRevert),
  );
  const unchanged = outcome === 'patch-failed' ? [] : pathsOf(gold.filter((file) => !isEdited(file)));
  const left = new Set(unchanged.filter((path) => certain.includes(path)));
  const lost = acts.filter(({ sourceEdits }) => sourceEdits.some((path) => left.has(path)));
  if (lost.length > 0) {
    const files = [...left].filter((path) => lost.some(({ sourceEdits }) => sourceEdits.includes(path)));
    const message = `The solver edited ${listed(files)}, as gold does, but the patch keeps none of that.`;
    return { confidence: HIGH, message, steps: numbersOf(lost), files };
  }
  return undoneInRepair(acts);
};

function undoneInRepair(acts: readonly Act[]): Found | undefined {
  const made = new Map<string, number>();
  for (const { edits, sourceEdits, number, isRepair } of acts) {
    for (const { path, replacements = [], isRevert } of edits) {
      const keyOf = (from?: string, to?: string): string => JSON.stringify([path, from, to]);
      const opposites = isRevert ? [path] : replacements.map(({ before, after }) => keyOf(after, before));
      const undone = opposites.flatMap((key) => made.get(key) ?? []);
      if (undone.length > 0 && isRepair && sourceEdits.includes(path)) {
        const message = `After a check failed, the solver undid its own edit of ${path}.`;
        return { confidence: MEDIUM, message, steps: [...undone, number], files: [path] };
      }
      for (const key of [path, ...replacements.map(({ before, after }) => keyOf(before, after))])
        made.set(key, number);
    }
  }
  return undefined;
}

function quoted({ command }: Act): string {
  return `\`${clip(command.replace(/\s+/g, ' '), COMMAND_CHARS)}\``;
}
