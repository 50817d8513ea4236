// Which of a script's commands ran, and which of them failed.
import { type Complaint, isAbout } from './complaints';
import type { Action } from './plan';

/** An action that ran, or may have. */
export interface Outcome extends Action {
  readonly complaints: readonly Complaint[];
  readonly exitCode?: number;
}

export function outcomesOf(
  actions: readonly Action[],
  all: readonly Complaint[],
  exitCode: number | undefined,
  isSilent: boolean,
): Outcome[] {
  const real = actions.filter(({ text }) => text !== '');
  const blamed = new Map(all.map((each) => [each, blamedFor(each, real, all, isSilent)]));
  const complaintsOf = (action: Action): Complaint[] =>
    all.filter((each) => blamed.get(each)?.includes(action));
  // A pipeline's status is that of its last command.
  const isRefused = (action: Action): boolean =>
    complaintsOf(action).some((each) => isAbout(each, { ...action, stages: action.stages.slice(-1) }));
  const lastChain = real.slice(
    Math.max(
      0,
      real.findLastIndex(({ joint }) => joint !== '&&'),
    ),
  );
  const culprit = exitCode ? (lastChain.find(isRefused) ?? likelyCulprit(lastChain, isSilent)) : undefined;

  const outcomes: Outcome[] = [];
  let hasFailed = false;
  for (const action of real) {
    if (action.joint === '&&' && hasFailed) continue;
    const isConditional = action.isConditional || (action.joint === '||' && !hasFailed);
    const status =
      action === culprit ? exitCode : exitCode !== undefined && lastChain.includes(action) ? 0 : undefined;
    outcomes.push({ ...action, isConditional, complaints: complaintsOf(action), exitCode: status });
    hasFailed = action === culprit || isRefused(action);
  }
  return outcomes;
}

/** When `sed` is run twice, complains once and prints something, the later one is taken to have failed. */
function blamedFor(
  complaint: Complaint,
  actions: readonly Action[],
  all: readonly Complaint[],
  isSilent: boolean,
): Action[] {
  const suspects = actions.filter((action) => isAbout(complaint, action));
  const repeats = all.filter(({ program, name }) => program === complaint.program && name === complaint.name);
  return isSilent ? suspects : suspects.slice(-repeats.length);
}

/** Which command of `a && b && c` failed, when none says so. */
function likelyCulprit(chain: readonly Action[], isSilent: boolean): Action | undefined {
  const questions = chain.filter(({ stages }) => stages.at(-1)?.isQuestion);
  const runs = chain.filter(({ stages }) => stages.at(-1)?.check ?? stages.at(-1)?.isOpaque);
  return (isSilent ? questions[0] : undefined) ?? runs.at(-1) ?? questions.at(-1) ?? chain.at(-1);
}
