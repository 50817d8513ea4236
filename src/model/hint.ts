/** What can be told of gold without revealing it, in the order in which it is offered. */
export const HINT_STEPS = ['files', 'signatures'] as const;
export type HintStep = (typeof HINT_STEPS)[number];

/** Other ways in which a benchmark poses a task. They are chosen when it is opened. */
export const VARIANTS = ['white-box', 'no-interface'] as const;
export type Variant = (typeof VARIANTS)[number];

/** Whatever makes a score no longer comparable with one on the task as published. */
export type HintName = HintStep | Variant;

export const VARIANT_MEANINGS: Readonly<Record<Variant, string>> = {
  'white-box': 'the F2P test files stay in the workspace',
  'no-interface': 'the statement has no interface section',
};

/** Such as `white-box` and `hints: files, signatures`. */
export function hintMarks(names: readonly HintName[] = []): string[] {
  const steps = HINT_STEPS.filter((step) => names.includes(step));
  return [
    ...VARIANTS.filter((variant) => names.includes(variant)),
    ...(steps.length > 0 ? [`${steps.length > 1 ? 'hints' : 'hint'}: ${steps.join(', ')}`] : []),
  ];
}
