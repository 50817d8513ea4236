import * as vscode from 'vscode';
import { variantsOf, withVariants } from '../../benchmarks/variants';
import { BenchError } from '../../model/errors';
import { VARIANT_MEANINGS } from '../../model/hint';
import type { Task } from '../../model/task';

/** The task in the variants that the user ticks. Undefined if they back out. */
export async function pickVariants(task: Task): Promise<Task | undefined> {
  const items = variantsOf(task).map((label) => ({ label, description: VARIANT_MEANINGS[label] }));
  if (items.length === 0) {
    throw new BenchError('no-variant', `${task.id} has no white-box or no-interface variant.`, {
      remedy: 'Choose a FeatureBench task, or open this one with "Open Task".',
    });
  }
  const ticked = await vscode.window.showQuickPick(items, {
    title: `Open ${task.id}`,
    placeHolder: 'Tick the variants. Every score of the attempt will name them.',
    canPickMany: true,
    ignoreFocusOut: true,
  });
  const variants = ticked?.map(({ label }) => label);
  return variants && withVariants(task, variants);
}
