import type { Job } from '../model/job';
import type { FileLines } from '../model/line-coverage';
import { type Finished, type QuickOptions, runQuickly } from '../quick/run';
import { requireRunner, type Suite } from '../quick/suite';
import type { Engine } from '../sandbox/sandbox';
import type { Metered, Scope } from './meter';
import { measurePython, PYTHON_RUNNERS } from './python/meter';
import { measureByReports } from './reports/meter';

export type LineOptions = Omit<QuickOptions, 'invoke'> & Scope;

/** A quick run, and the lines that it executed. If the build failed, there is no tool and there are no files. */
export interface Measured extends Finished {
  readonly files: readonly FileLines[];
  readonly tool?: string;
}

/** Makes a quick run that also measures `paths`: of the attempt as it stands, or of `changes` in its place. */
export async function measureLines(
  engine: Engine,
  suite: Suite,
  options: LineOptions,
  job: Job,
): Promise<Measured> {
  const meter = PYTHON_RUNNERS.has(requireRunner(suite)) ? measurePython : measureByReports;
  let metered: Metered | undefined;
  const finished = await runQuickly(
    engine,
    suite,
    { ...options, invoke: async (warm, order) => (metered = await meter(warm, order, options, job)) },
    job,
  );
  const { run } = finished;
  return {
    ...finished,
    run: { ...run, warnings: [...run.warnings, ...(metered?.warnings ?? [])] },
    files: metered?.linesOf(run.tests) ?? [],
    tool: metered?.tool,
  };
}
