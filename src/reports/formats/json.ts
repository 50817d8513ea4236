import { z } from 'zod';
import { traceFailure } from '../failures/trace';
import { EMPTY_REPORT, type Breakage, type Case, type Report } from '../report';

const text = z.string().optional().catch(undefined);
const number = z.number().nonnegative().optional().catch(undefined);

/** One malformed entry does not hide the others. */
function listOf<Entry>(entry: z.ZodType<Entry>): z.ZodType<Entry[]> {
  return z.array(z.unknown()).transform((items) => items.flatMap((item) => entry.safeParse(item).data ?? []));
}

const ctrf = z.object({
  results: z.object({
    tests: listOf(
      z.object({ name: z.string(), status: z.string(), duration: number, message: text, trace: text }),
    ),
  }),
});

/** The Common Test Report Format. */
export function readCtrf(json: unknown): Report {
  const tests = ctrf.safeParse(json).data?.results.tests ?? [];
  const cases = tests.map(({ name: id, status, duration: durationMs, message, trace }): Case => {
    if (status !== 'failed') return { id, durationMs, status: status === 'passed' ? status : 'skipped' };
    const traced = traceFailure(trace ?? '');
    const untraced = [message, trace].filter(Boolean).join('\n\n');
    return { id, durationMs, status, failure: traced.frames.length > 0 ? traced : traceFailure(untraced) };
  });
  return { cases, breakages: [] };
}

const stage = z.object({ outcome: text, duration: number, longrepr: text }).optional().catch(undefined);
const pytestJson = z.object({
  exitcode: number,
  collectors: listOf(z.object({ nodeid: z.string(), outcome: z.literal('failed'), longrepr: text })).catch(
    [],
  ),
  tests: listOf(
    z.object({ nodeid: z.string(), outcome: z.string(), setup: stage, call: stage, teardown: stage }),
  ),
});
const INTERRUPTED = 2;

/** What the plugin pytest-json-report writes. */
export function readPytestJson(json: unknown): Report {
  const report = pytestJson.safeParse(json).data;
  if (!report) return EMPTY_REPORT;
  const cases = report.tests.map(({ nodeid: id, outcome, setup, call, teardown }): Case => {
    const stages = [setup, call, teardown];
    const durationMs = stages.reduce((sum, each) => sum + (each?.duration ?? 0) * 1000, 0);
    if (outcome !== 'failed' && outcome !== 'error') {
      return { id, durationMs, status: outcome.endsWith('passed') ? 'passed' : 'skipped' };
    }
    const trace = stages.find((each) => each?.outcome === 'failed')?.longrepr;
    return { id, durationMs, status: outcome, failure: trace ? traceFailure(trace) : undefined };
  });
  const breakages = report.collectors.map(({ nodeid, longrepr }): Breakage => ({
    kind: 'import',
    scope: nodeid || undefined,
    fatal: report.exitcode === INTERRUPTED,
    failure: traceFailure(longrepr ?? ''),
  }));
  return { cases, breakages };
}
