// `benchside tasks` on 100 MB and on 1 GB: the memory must stay bounded, and the time should grow tenfold at most.
import { join } from 'node:path';
import { type DatasetShape, writeDataset } from './datasets';
import { type Benchmark, measureCommand, median } from './measure';

const MAX_PEAK_MB = 300;
const RUNS = 3;

interface Case extends DatasetShape {
  readonly json?: boolean;
}

const CASES: Record<string, Case> = {
  JSONL: { rows: 'full', layout: 'lines' },
  'JSONL, --json': { rows: 'full', layout: 'lines', json: true },
  'JSONL, gzipped': { rows: 'full', layout: 'lines', gzip: true },
  'A list on one line': { rows: 'full', layout: 'list' },
  'An indented keyed object': { rows: 'full', layout: 'keyed' },
  'JSONL of 1 KB rows': { rows: 'small', layout: 'lines' },
  'JSONL of 1 KB rows, --json': { rows: 'small', layout: 'lines', json: true },
};

export const listing: Benchmark = async (folder) => {
  console.log(
    `The median time and the highest peak of resident memory in ${RUNS} runs, start-up included.\n`,
  );
  print('', ['100 MB', 'peak', '1 GB', 'peak', 'tasks', 'time ratio']);
  const problems: string[] = [];
  for (const [name, shape] of Object.entries(CASES)) {
    const [small, large] = [await measure(shape, 1e8, folder), await measure(shape, 1e9, folder)];
    const figures = [small, large].flatMap(({ seconds, peakMb }) => [
      `${seconds.toFixed(1)} s`,
      `${Math.round(peakMb)} MB`,
    ]);
    print(name, [...figures, String(large.count), (large.seconds / small.seconds).toFixed(1)]);
    const peakMb = Math.max(small.peakMb, large.peakMb);
    if (!(peakMb <= MAX_PEAK_MB))
      problems.push(`${name} took ${Math.round(peakMb)} MB; the limit is ${MAX_PEAK_MB}.`);
  }
  return problems;
};

async function measure(shape: Case, bytes: number, folder: string) {
  const path = join(folder, 'dataset');
  const count = await writeDataset(path, shape, bytes);
  const expectedLines = shape.json ? 6 * count + 5 : count;
  const runs = [];
  while (runs.length < RUNS) {
    const run = await measureCommand(['tasks', path, ...(shape.json ? ['--json'] : [])], folder);
    if (run.lines !== expectedLines)
      throw new Error(`${run.lines} lines were printed, in place of ${expectedLines}.`);
    runs.push(run);
  }
  return {
    count,
    seconds: median(runs.map(({ seconds }) => seconds)),
    peakMb: Math.max(...runs.map(({ peakMb }) => peakMb)),
  };
}

function print(name: string, cells: readonly string[]): void {
  console.log(name.padEnd(28) + cells.map((cell) => cell.padStart(12)).join(''));
}
