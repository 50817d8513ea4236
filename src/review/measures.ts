import type { Metrics, Rates, RecallCurve, Standing, Status } from '../model/review';
import type { MarkedFile } from './review';
import { isSourceFile } from './source';

export type Unit = 'file' | 'function';
/** The paper counts only what exists in the base. */
export type Scope = 'existing' | 'all';

/** How many source files and functions were read that neither gold nor the attempt changed. */
export type Reading = Readonly<Record<Unit, number>>;

export interface Measure {
  readonly activity: keyof Metrics;
  readonly unit: Unit;
  readonly rate: keyof Rates;
  /** The least and the most among the 28 agents of LoLBench's paper, where we know them. Compare with `metrics`. */
  readonly published?: readonly [number, number];
}

export const MEASURES: readonly Measure[] = [
  { activity: 'inspection', unit: 'file', rate: 'recall', published: [0.464, 0.864] },
  { activity: 'inspection', unit: 'function', rate: 'recall', published: [0.319, 0.831] },
  { activity: 'inspection', unit: 'file', rate: 'precision', published: [0.161, 0.363] },
  { activity: 'inspection', unit: 'function', rate: 'precision', published: [0.068, 0.192] },
  { activity: 'modification', unit: 'file', rate: 'recall', published: [0.369, 0.65] },
  { activity: 'modification', unit: 'function', rate: 'recall', published: [0.208, 0.534] },
  { activity: 'modification', unit: 'file', rate: 'precision' },
  { activity: 'modification', unit: 'function', rate: 'precision' },
];

export function valueOf(metrics: Metrics, { activity, unit, rate }: Measure): number | null {
  return metrics[activity]?.[unit][rate] ?? null;
}

export function isSource({ path, base, gold, attempt }: MarkedFile): boolean {
  return isSourceFile(path, base ?? gold ?? attempt);
}

export function measure(marked: readonly MarkedFile[], scope: Scope, reading?: Reading): Metrics {
  const items = counted(marked, scope);
  const ratesOf = (unit: Unit, found: readonly Status[], others = 0): Rates => {
    const both = items[unit].filter(({ status }) => found.includes(status)).length;
    const extra = items[unit].filter(({ status }) => status === 'extra').length;
    const shareOf = (total: number): number | null => (total === 0 ? null : both / total);
    return { recall: shareOf(items[unit].length - extra), precision: shareOf(both + extra + others) };
  };
  const inspected = (unit: Unit): Rates => ratesOf(unit, ['modified', 'read'], reading?.[unit]);
  return {
    modification: { file: ratesOf('file', ['modified']), function: ratesOf('function', ['modified']) },
    inspection: reading ? { file: inspected('file'), function: inspected('function') } : null,
  };
}

/** It ends at the inspection recall: an edit that no step accounts for is put down to the last. */
export function recallCurve(marked: readonly MarkedFile[], stepCount: number, scope: Scope): RecallCurve {
  const items = counted(marked, scope);
  const curveOf = (unit: Unit): number[] | null => {
    const gold = items[unit].filter(({ status }) => status !== 'extra');
    const gains = new Map<number, number>();
    for (const { status, step = stepCount } of gold)
      if (status === 'modified' || status === 'read') gains.set(step, (gains.get(step) ?? 0) + 1);
    let found = 0;
    const after = (_: unknown, index: number): number => (found += gains.get(index + 1) ?? 0) / gold.length;
    return gold.length === 0 ? null : Array.from({ length: stepCount }, after);
  };
  return { file: curveOf('file'), function: curveOf('function') };
}

function counted(marked: readonly MarkedFile[], scope: Scope): Record<Unit, readonly Standing[]> {
  const file = marked.filter((each) => isSource(each) && (scope === 'all' || each.base !== undefined));
  const functions = file.flatMap((each) => each.functions);
  return { file, function: functions.filter(({ added }) => scope === 'all' || !added) };
}
