import type { Variant } from '../../model/hint';
import { touchedPaths } from '../../patch/parse';
import { reversePatch } from '../../patch/reverse';
import type { Variants } from '../benchmark';
import { type FeatureSpec, type FeatureTask, ROOT } from './task';

/** It runs to the end of the statement. */
const INTERFACE_SECTION = /^##\s+Interface\s+Descriptions\b/m;

/** What `fb infer` does with `--white` and `--without`. */
export const variants: Variants<FeatureSpec> = {
  obstacle({ spec, statement }, variant) {
    if (variant === 'no-interface')
      return INTERFACE_SECTION.test(statement) ? undefined : 'Its statement has no interface section.';
    return spec.level === 1 ? undefined : 'A Level 2 task starts with no repository, and so with no tests.';
  },
  pose: (task, chosen) => ({ ...task, statement: statementOf(task, chosen) }),
};

export function isWhiteBox(task: FeatureTask): boolean {
  return task.variants?.includes('white-box') === true;
}

/** The test files that the solver does not get. */
export function withheldTests(task: FeatureTask): readonly string[] {
  return isWhiteBox(task) ? [] : task.spec.failToPass;
}

/** At Level 2 the test patch is to the complete repository, which the solver never has. */
export function hiddenTests(task: FeatureTask): Buffer[] {
  const { level, maskPatch, testPatch, failToPass } = task.spec;
  if (level === 2) return [];
  const [mask, removal] = [Buffer.from(maskPatch), Buffer.from(testPatch)];
  if (!isWhiteBox(task)) return [reversePatch(removal)];
  // The solver's copy is replaced all the same, and to be removed it must first be as it was before the mask.
  const masked = touchedPaths(mask);
  const without = masked.filter((path) => path !== failToPass[0]);
  const unmasking = without.length < masked.length ? [reversePatch(mask, { without })] : [];
  return [...unmasking, removal, reversePatch(removal)];
}

function statementOf({ statement, spec }: FeatureTask, chosen: readonly Variant[]): string {
  const cut = INTERFACE_SECTION.exec(statement)?.index ?? statement.length;
  const note = `**White-box:** the tests that judge this task are in \`${ROOT}/${spec.failToPass[0]}\`. You may read and run them.`;
  const parts = [
    statement.slice(0, cut).trimEnd(),
    chosen.includes('white-box') && note,
    !chosen.includes('no-interface') && statement.slice(cut).trimEnd(),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
