import type { Phase, Step } from '../model/activity';
import { isOutside } from './place';

export type UnphasedStep = Omit<Step, 'phase' | 'isRepair'>;

const TEST =
  /(^|\/)(tests?|testing|__tests__|spec)\/|(^|\/)(test_[^/]*|conftest\.py)$|([._-](test|spec)|Tests?)\.\w+$/;
const SCRATCH = /^(test|repro|debug|verify|check|demo)[^/]*$|^\/tmp\/[^/]*$/i;
const NOTES = /(^|[/_-])(plan|todo|notes)\.(md|txt)$/i;
const PROSE = /\.(md|rst|adoc)$|(^|\/)(readme|contributing|instructions?|problem\w*|issue|task)(\.txt)?$/i;
/** Copies and patches, which change no code. */
const BY_PRODUCT = /\.(bak|backup|orig|patch|diff|log)$|(^|\/)patch\.txt$/;

/** Gives each step its phase and its repair flag, by the rules in docs/trajectories.md. */
export function assignPhases(steps: readonly UnphasedStep[]): Step[] {
  const scripts = new Set(steps.flatMap(({ check }) => (check?.kind === 'script' ? check.targets : [])));
  const written = new Set(steps.flatMap(({ edits }) => edits.filter(isWrite).map(({ path }) => path)));
  const isTrial = (path: string): boolean =>
    TEST.test(path) || (written.has(path) && (SCRATCH.test(path) || scripts.has(path)));

  let phase: Phase = 'understanding';
  let hasEdited = false;
  /** The targets of the check that is being repaired. */
  let broken: string | undefined;
  return steps.map((step, index) => {
    const isLast = index === steps.length - 1;
    const isThought = step.tool === 'message' && phase !== 'understanding' && !isLast;
    phase = phaseOf(step, isTrial, hasEdited) ?? (isThought ? 'planning' : phase);
    hasEdited ||= phase === 'editing';
    const [passed, targets] = [step.check?.passed, step.check?.targets.join()];
    // Some agents log no exit status, so a check that no longer shows a failure counts as mended.
    if (passed ?? targets === broken) broken = undefined;
    const isRepair = broken !== undefined;
    if (passed === false && hasEdited) broken = targets;
    return { ...step, phase, isRepair };
  });
}

function isWrite({ kind }: Step['edits'][number]): boolean {
  return kind === 'write';
}

/** Undefined for a step that tells nothing, such as `cd`. */
function phaseOf(
  step: UnphasedStep,
  isTrial: (path: string) => boolean,
  hasEdited: boolean,
): Phase | undefined {
  // Tests are often run with the work stashed.
  const edits = step.edits.filter(({ isRevert }) => !(isRevert && step.check));
  const edited = [...edits.map(({ path }) => path), ...(step.failedEdits ?? [])];
  const isCode = (path: string): boolean =>
    !isTrial(path) &&
    !NOTES.test(path) &&
    !BY_PRODUCT.test(path) &&
    !(isOutside(path) && /^\/tmp\//.test(path));
  if (edited.some(isCode)) return 'editing';
  if (step.check || edited.some(isTrial)) return 'verification';
  if (step.purpose === 'plan' || edited.some((path) => NOTES.test(path))) return 'planning';
  if (step.purpose === 'review') return hasEdited ? 'verification' : 'localization';

  const read = step.reads.map(({ path }) => path);
  if (read.length > 0 && read.every((path) => BY_PRODUCT.test(path))) return 'verification';
  if (read.length > 0) return read.every((path) => PROSE.test(path)) ? 'understanding' : 'localization';
  if (step.purpose === 'search' || step.seen.length > 0 || step.missingPaths) return 'localization';
  if (step.lookups?.some(({ source }) => source === 'history')) return 'localization';
  return step.lookups?.length ? 'understanding' : undefined;
}
