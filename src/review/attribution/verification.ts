import { posix } from 'node:path';
import { MEDIUM } from '../../model/attribution';
import { listed } from '../../model/text';
import { isTestFile } from '../source';
import { type Act, closingWords, type Rule, stemOf, sureIf, sureOfAbsence } from './evidence';

const TESTS_PASS = /\b(all|every)\b[^.\n]{0,40}\b(tests?|checks?)\b[^.\n]{0,20}\bpass/i;
const SUCCESS =
  /\b(tests? (now )?pass|(is|are|been|now) (fixed|resolved|working)|works (correctly|as expected))/i;
const ADMISSION =
  /\b(unrelated|pre-?existing|still fail|fails? (before|without)|(could|can)(not| not|n?['’]t)|unable|blocked)\b/i;
/** Support files, which are not run by name. */
const NOT_A_TEST =
  /(^|\/)(conftest|__init__|models|settings|urls)\.py$|\.(?!([cm]?[jt]sx?|py|go|rs|java|cs|c|cc|cpp)$)\w+$/;

/** The last edit of the source, if no check follows it, and the last check before it. */
export function unchecked(acts: readonly Act[]): { edit: Act; check: Act } | undefined {
  const edit = acts.findLast(({ sourceEdits }) => sourceEdits.length > 0);
  const check = acts.findLast((act) => act.check);
  return edit && check && check.number < edit.number ? { edit, check } : undefined;
}

export const noValidation: Rule = (evidence) => {
  const { acts, changed } = evidence;
  if (acts.length === 0 || changed.length === 0 || acts.some(({ check }) => check)) return undefined;
  const message = 'The solver ran no test, build or script.';
  return { confidence: sureOfAbsence(evidence, acts), message, files: changed.map(({ path }) => path) };
};

export const noTestAfterFinalEdit: Rule = (evidence) => {
  const { edit, check } = unchecked(evidence.acts) ?? {};
  // After a check that failed, this is a repair that was not verified.
  if (!edit || !check || check.check?.passed === false) return undefined;
  return {
    confidence: sureOfAbsence(evidence, evidence.acts.slice(edit.number)),
    message: `Nothing was run after the last edit, of ${listed(edit.sourceEdits)}.`,
    steps: [check.number, edit.number],
    files: edit.sourceEdits,
  };
};

export const authoredTestNeverRun: Rule = (evidence) => {
  const { acts } = evidence;
  const written = new Map<string, number>();
  for (const { edits, number } of acts) {
    for (const { path, kind } of edits)
      if (kind !== 'delete' && isTestFile(path) && !NOT_A_TEST.test(path) && !written.has(path))
        written.set(path, number);
  }
  const unrun = [...written].filter(([path, at]) => !acts.slice(at - 1).some((act) => runs(act, path)));
  const [first] = unrun;
  if (!first) return undefined;
  const later = acts.slice(first[1] - 1);
  const files = unrun.map(([path]) => path);
  return {
    // A runner may find a test by a name that its path does not have.
    confidence: later.some(({ check }) => check) ? MEDIUM : sureOfAbsence(evidence, later),
    message: `The solver wrote tests in ${listed(files)}, and never ran them.`,
    steps: unrun.map(([, at]) => at),
    files,
  };
};

function runs({ check, command }: Act, path: string): boolean {
  if (!check || check.kind === 'build') return false;
  // Runners name a test by its path, its folder, or a dotted module.
  const words = (text: string): string =>
    `/${text.replace(/::.*/, '').split(/[/.]+/).filter(Boolean).join('/')}/`;
  const own = words(path.replace(/\.\w+$/, ''));
  const name = /^tests?$/.test(stemOf(path)) ? posix.basename(posix.dirname(path)) : stemOf(path);
  const covers = (target: string): boolean => words(target) === '//' || own.includes(words(target));
  const isSuite = check.targets.length === 0 && check.kind !== 'script';
  const isNamed = [command, ...check.targets]
    .join(' ')
    .split(/[^\w-]+/)
    .includes(name.replace(/\..*/, ''));
  return isSuite || isNamed || check.targets.some(covers);
}

export const resultMisinterpreted: Rule = ({ acts }) => {
  const [last, words] = [acts.findLast(({ check }) => check), closingWords(acts)];
  if (last?.check?.passed !== false || unchecked(acts) || !words || words.number <= last.number)
    return undefined;
  const said = words.message ?? '';
  if (ADMISSION.test(said) || !(TESTS_PASS.test(said) || SUCCESS.test(said))) return undefined;
  return {
    confidence: sureIf(TESTS_PASS.test(said)),
    message: 'The last check failed, and the solver then reported success.',
    steps: [last.number, words.number],
  };
};
