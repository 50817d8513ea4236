import { z } from 'zod';
import { parseJson } from '../../model/json';
import type { Log } from '../../model/score';
import { logText } from '../harbor/logs';

export const RUNNER_LOG = 'private_run.log';

const ids = z.array(z.string()).default([]);
const buckets = z.object({ PASSED: ids, SKIPPED: ids, ERROR: ids, FAILED: ids });
const details = z.record(z.string(), z.object({ msg: z.string().nullish() })).catch({});

const graderSchema = z.object({ f2p: buckets, p2p: buckets, f2p_detail: details, p2p_detail: details });
const agentSchema = z.object({
  applied: z.boolean().catch(false),
  error_categories: z.array(z.string()).catch([]),
});

/** What both reports say of the run as a whole. */
const summarySchema = z.object({
  resolved: z.boolean(),
  suite: z.string().optional().catch(undefined),
  f2p: z.object({}).loose(),
});

type Summary = z.infer<typeof summarySchema>;
export type GraderReport = z.infer<typeof graderSchema>;
type AgentReport = z.infer<typeof agentSchema>;

export function summaryIn(text: string): Summary | undefined {
  return summarySchema.safeParse(parseJson(text)).data;
}

/** The runner writes no grader report when it stops early, and neither report when it crashes. */
export function readReports(logs: readonly Log[]): { grader?: GraderReport; agent?: AgentReport } {
  return {
    grader: graderSchema.safeParse(parseJson(logText(logs, 'grader_report.json'))).data,
    agent: agentSchema.safeParse(parseJson(logText(logs, 'agent_report.json'))).data,
  };
}
