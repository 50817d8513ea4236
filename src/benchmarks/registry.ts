import { BenchError } from '../model/errors';
import type { Task, TaskOrigin } from '../model/task';
import type { Benchmark, FolderLayout } from './benchmark';
import { featureBench } from './featurebench/benchmark';
import { harbor } from './harbor/benchmark';
import { lolBench } from './lolbench/benchmark';
import { sweBench } from './swebench/benchmark';

/** The first to recognise a task reads it, so LoLBench comes before the Harbor format that it is written in. */
const BENCHMARKS: readonly Benchmark[] = [featureBench, lolBench, harbor, sweBench];

export const LAYOUTS: readonly FolderLayout[] = BENCHMARKS.flatMap(({ layout }) => layout ?? []);

/** Undefined when no benchmark recognises it. */
export async function readTask(origin: TaskOrigin): Promise<Task | undefined> {
  for (const benchmark of BENCHMARKS) {
    const task =
      'row' in origin ? benchmark.readRow?.(origin.row) : await benchmark.readFolder?.(origin.folder);
    if (task) return task;
  }
  return undefined;
}

export function benchmarkOf(task: Pick<Task, 'benchmark'>): Benchmark {
  const benchmark = BENCHMARKS.find(({ name }) => name === task.benchmark);
  if (benchmark) return benchmark;
  throw new BenchError('unknown-benchmark', `This version does not know the benchmark ${task.benchmark}.`, {
    remedy: 'Update Benchside.',
  });
}
