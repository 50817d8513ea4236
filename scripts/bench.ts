// npm run bench [-- BENCHMARK...]
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { listing } from './benchmarks/listing';
import type { Benchmark } from './benchmarks/measure';
import { exit, heading, interrupt, node, printFailure } from './terminal';

const BENCHMARKS: Record<string, Benchmark> = { listing };

async function run(benchmark: Benchmark): Promise<boolean> {
  const folder = await mkdtemp(join(tmpdir(), 'benchside-bench-'));
  try {
    const problems = await benchmark(folder);
    for (const problem of problems) console.error(`✘ ${problem}`);
    return problems.length === 0;
  } catch (error) {
    printFailure(error);
    return false;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function main(requested: string[]): Promise<number> {
  const names = Object.keys(BENCHMARKS);
  const unknown = requested.find((name) => !names.includes(name));
  if (unknown) {
    console.error(`There is no benchmark "${unknown}". The benchmarks are: ${names.join(', ')}.`);
    return 2;
  }
  if ((await node(['esbuild.mjs'])) !== 0) return 1;
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
  let status = 0;
  for (const name of requested.length ? requested : names) {
    heading(name);
    if (!(await run(BENCHMARKS[name]))) status = 1;
    if (interrupt.aborted) return 130;
  }
  return status;
}

void main(process.argv.slice(2)).then(exit);
