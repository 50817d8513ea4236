import type { Log } from '../../model/score';
import type { Sandbox } from '../../sandbox/sandbox';
import { collectLogs } from '../harbor/logs';
import { RUN_MARKER } from '../harbor/test-script';
import { RUNNER_LOG } from './reports';

const WORKSPACE = '/workspace';
const LIVE_RUNNER_LOG = '/tmp/lolbench-private-run.log';
const CONSOLE_LOGS = ['.build.log', '.pytest.log', '.test.log', '.f2p.log', '.p2p.log'];

/** `test.sh` prints almost nothing: the runner and the tools that it starts write to these. */
export const LIVE_LOGS = [LIVE_RUNNER_LOG, ...CONSOLE_LOGS.map((name) => `${WORKSPACE}/${name}`)];

const RAW_OUTPUT = [
  ...CONSOLE_LOGS,
  '.runner.err',
  '.?2p_report.json',
  '_reports/*',
  '*/surefire-reports/TEST-*.xml',
  '*/failsafe-reports/TEST-*.xml',
  '*/build/test-results/*.xml',
];

/** Adds what the runner does not export. Outside CPython, it is the only source of failure messages. */
export async function withRawOutput(
  exported: readonly Log[],
  sandbox: Sandbox,
  signal: AbortSignal,
): Promise<Log[]> {
  const anyOf = RAW_OUTPUT.flatMap((pattern) => ['-o', '-path', `${WORKSPACE}/${pattern}`]).slice(1);
  const find = [WORKSPACE, '-name', '.git', '-prune', '-o', '(', ...anyOf, ')', '-newer', RUN_MARKER];
  const raw = await collectLogs(sandbox, { folder: WORKSPACE, find }, signal);
  const logs = [...exported, ...raw.map(({ name, text }) => ({ name: name.replace(/^\./, ''), text }))];
  if (exported.some(({ name }) => name === RUNNER_LOG)) return logs;

  // A run that timed out never got as far as exporting its log.
  const unexported = await collectLogs(sandbox, { folder: '/tmp', find: [LIVE_RUNNER_LOG] }, signal);
  return [...logs, ...unexported.map(({ text }) => ({ name: RUNNER_LOG, text }))];
}
