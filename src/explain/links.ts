import { type LineOptions, measureLines } from '../lines/measure';
import { BenchError } from '../model/errors';
import type { Job } from '../model/job';
import type { FileLines } from '../model/line-coverage';
import { append } from '../model/multimap';
import type { Definition } from '../symbols/functions';
import type { Unit } from './explanation';
import type { Part } from './graft/file-graft';
import { withinLimits } from './time-limit';
import { type Bench, WHOLE_QUICK_RUN_MS } from './trials';

/** One of gold's functions, and the unit that holds it. */
export interface Link {
  readonly unit: Unit;
  readonly name: string;
}

export type Links =
  | { readonly byTest: ReadonlyMap<string, readonly Link[]>; readonly lacking?: undefined }
  /** Why there are none, as a sentence. */
  | { readonly byTest?: undefined; readonly lacking: string };

/** Runs tests on gold, to see which of the functions that the attempt lacks each of them enters. */
export async function measureLinks(
  { engine, suite, hybrids }: Bench,
  { entries, overrides, cacheFolder }: Pick<LineOptions, 'entries' | 'overrides' | 'cacheFolder'>,
  job: Job,
): Promise<Links> {
  if (!suite || entries.length === 0) return { lacking: "This task's tests cannot be run one by one." };
  const parts = hybrids.parts.filter(
    ({ unit, functions }) => unit.status !== 'extra' && functions.length > 0,
  );
  if (parts.length === 0) return { lacking: 'None of the changes that the attempt lacks is in a function.' };

  job.progress('Running the failing tests on gold, with coverage');
  const paths = [...new Set(parts.map(({ unit }) => unit.path))];
  const options = { entries, overrides, cacheFolder, paths, changes: hybrids.graft(hybrids.units) };
  try {
    const measured = await withinLimits(
      { ...job, progress: () => undefined, output: () => undefined },
      (job, limit) => {
        limit(WHOLE_QUICK_RUN_MS);
        return measureLines(engine, suite, options, job);
      },
    );
    if (!measured?.files.some(({ byTest }) => byTest))
      return { lacking: 'No coverage by test came of the run on gold.' };
    return { byTest: linksIn(measured.files, parts) };
  } catch (error) {
    // Whatever also keeps tests from running will stop the search, which reports it.
    if (error instanceof BenchError && !job.signal.aborted) return { lacking: error.message };
    throw error;
  }
}

export function linksIn(files: readonly FileLines[], parts: readonly Part[]): Map<string, Link[]> {
  const links = new Map<string, Link[]>();
  const measured = new Map(files.map(({ path, byTest }) => [path, byTest]));
  for (const { unit, functions } of parts) {
    for (const [id, lines] of measured.get(unit.path) ?? []) {
      const entered = functions.filter((definition) => lines.some((line) => isInBody(line, definition)));
      for (const name of new Set(entered.map(({ name }) => name))) append(links, id, { unit, name });
    }
  }
  return links;
}

/** The first line runs whenever the file is loaded. */
function isInBody(line: number, { nameLine, end }: Definition): boolean {
  return line <= end && (line > nameLine || line === end);
}
