import { BenchError } from '../model/errors';
import { type Variant, VARIANTS } from '../model/hint';
import type { Task } from '../model/task';
import { benchmarkOf } from './registry';

/** The variants in which a task, as published, can be opened. */
export function variantsOf(task: Task): Variant[] {
  return VARIANTS.filter((variant) => obstacleTo(task, variant) === undefined);
}

/** A task, as published, in these variants. Whatever is then done with it follows them. */
export function withVariants(task: Task, wanted: readonly Variant[] = []): Task {
  const variants = VARIANTS.filter((variant) => wanted.includes(variant));
  for (const variant of variants) {
    const obstacle = obstacleTo(task, variant);
    if (obstacle === undefined) continue;
    throw new BenchError('no-variant', `${task.id} has no ${variant} variant. ${obstacle}`, {
      remedy: `Leave --${variant} out.`,
    });
  }
  const posed = variants.length > 0 && benchmarkOf(task).variants?.pose(task, variants);
  return posed ? { ...posed, variants } : task;
}

function obstacleTo(task: Task, variant: Variant): string | undefined {
  const { variants } = benchmarkOf(task);
  return variants
    ? variants.obstacle(task, variant)
    : `Only FeatureBench has variants, and this task is of ${task.benchmark}.`;
}
