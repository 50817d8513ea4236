import { posix } from 'node:path';
import { MEDIUM } from '../../model/attribution';
import { append } from '../../model/multimap';
import { listed } from '../../model/text';
import { isSourceFile } from '../source';
import { type Act, type Evidence, isEdited, numbersOf, pathsOf, type Rule, stemOf, sureIf } from './evidence';

const MANY_FAILURES = 3;

/** Edits of one file that failed with no edit of it between them. */
interface Streak {
  readonly path: string;
  readonly acts: readonly Act[];
  readonly isRecovered: boolean;
}

function streaksOf({ acts }: Evidence): Streak[] {
  const streaks: Streak[] = [];
  const open = new Map<string, Act[]>();
  for (const act of acts) {
    for (const path of new Set(act.failedEdits)) append(open, path, act);
    for (const [path, failures] of open) {
      const mayHaveEdited = act.uninterpreted.some((command) => command.includes(posix.basename(path)));
      if (!mayHaveEdited && !pathsOf(act.edits).includes(path)) continue;
      streaks.push({ path, acts: failures, isRecovered: true });
      open.delete(path);
    }
  }
  return [...streaks, ...[...open].map(([path, acts]) => ({ path, acts, isRecovered: false }))];
}

export const failureNotRetried: Rule = (evidence) => {
  const { acts, gold } = evidence;
  const dropped = streaksOf(evidence).filter((streak) => !streak.isRecovered && streak.acts.length === 1);
  if (dropped.length > 0) {
    const files = pathsOf(dropped);
    return {
      confidence: sureIf(gold.some(({ path }) => files.includes(path))),
      message: `An edit of ${listed(files)} failed, and was not made again.`,
      steps: dropped.flatMap((streak) => numbersOf(streak.acts)),
      files,
    };
  }
  const last = acts.findLast(({ tool }) => tool !== 'message');
  if (!last?.failed || last.failedEdits.length > 0) return undefined;
  return {
    confidence: MEDIUM,
    message: 'The last call failed, and the solver stopped there.',
    steps: [last.number],
  };
};

export const repeatedPatchApplyFailure: Rule = (evidence) => {
  const streaks = streaksOf(evidence).filter(
    ({ acts, isRecovered }) => acts.length >= (isRecovered ? MANY_FAILURES : 2),
  );
  if (streaks.length === 0) return undefined;
  const files = [...new Set(pathsOf(streaks))];
  return {
    confidence: sureIf(streaks.some(({ isRecovered }) => !isRecovered)),
    message: `Edits of ${listed(files)} failed to apply again and again.`,
    steps: streaks.flatMap(({ acts }) => numbersOf(acts)),
    files,
  };
};

export const hallucinatedPathNotRecovered: Rule = ({ acts, gold }) => {
  const found = new Set(acts.flatMap(({ reads, edits }) => pathsOf([...reads, ...edits])).map(stemOf));
  // Looking for a file of notes or settings that is not there is no mistake.
  const kinds = new Set(pathsOf(gold).map((path) => posix.extname(path)));
  const isLost = (path: string): boolean =>
    posix.extname(path) !== '' &&
    kinds.has(posix.extname(path)) &&
    isSourceFile(path) &&
    !found.has(stemOf(path));
  const lost = acts.filter(({ missingPaths }) => missingPaths.some(isLost));
  if (lost.length === 0) return undefined;
  const files = [...new Set(lost.flatMap(({ missingPaths }) => missingPaths.filter(isLost)))];
  const stems = new Set(files.map(stemOf));
  return {
    confidence: sureIf(gold.some((file) => !isEdited(file) && stems.has(stemOf(file.path)))),
    message: `The solver asked for ${listed(files)}, which is not there, and opened nothing of that name.`,
    steps: numbersOf(lost),
    files,
  };
};
