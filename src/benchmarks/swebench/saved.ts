import { posix } from 'node:path';
import { BenchError } from '../../model/errors';
import type { Warning } from '../../model/job';
import type { Log, Verdict } from '../../model/score';
import { clip } from '../../model/text';
import { holdsDiff } from '../../patch/parse';
import type { SavedRun } from '../benchmark';
import { canGrade, gradeLog, untested } from './grade';
import { APPLY_FAILED, START } from './log';
import { before, universalNewlines } from './parsers/python-text';
import { readReport, type Report, reportedVerdict } from './report';
import type { SweTask } from './task';

/** How each record of `run_instance.log` starts. The diffs that it quotes may hold any other text. */
const RECORD = /^\d{4}-\d\d-\d\d [\d:,]{12} - [A-Z]+ - /m;
const TRACED_COMMIT = /^\+ git (?:checkout|-c core\.fileMode=false diff) ([0-9a-f]{40})\b/m;

type Kind = 'output' | 'report' | 'harness' | 'other';

const KINDS = new Map<string, Kind>([
  ['test_output.txt', 'output'],
  ['report.json', 'report'],
  ['run_instance.log', 'harness'],
  ['eval.sh', 'other'],
  ['patch.diff', 'other'],
]);

/** The tests' output says most, then the report, then the harness's own log. */
export function gradeSaved(task: SweTask, { logs, patch }: SavedRun): Verdict {
  const textOf = (kind: Kind): string | undefined =>
    (logs.find((log) => namedKind(log) === kind) ?? logs.find((log) => apparentKind(log, logs) === kind))
      ?.text;
  const [output, reportText, harnessLog] = [textOf('output'), textOf('report'), textOf('harness')];
  const report = reportText === undefined ? undefined : readReport(reportText, task.id);

  if (output !== undefined && (canGrade(task) || !report)) {
    const verdict = gradeLog(task, output);
    const doubts = [...otherCommit(task, output), ...(report ? disagreement(task, report, verdict) : [])];
    return { ...verdict, warnings: [...doubts, ...verdict.warnings] };
  }
  if (patch && !holdsDiff(patch)) return untested(task, 'empty-patch', []);
  if (report && isOfAnother(task, report)) throw unreadable(task, `the report is of ${report.task}`);
  if (report) return reportedVerdict(task, report);

  const records = universalNewlines(harnessLog ?? '').split(RECORD);
  const ending = loggedEnding(task, records);
  if (ending) return ending;
  if (reportText !== undefined)
    throw unreadable(task, "the report is not one of SWE-bench's, or is cut short");
  if (harnessLog === undefined) throw unreadable(task, 'there is no test_output.txt and no report.json');
  throw unreadable(task, 'the harness stopped before it ran the tests', records);
}

function namedKind({ name }: Log): Kind | undefined {
  return KINDS.get(posix.basename(name).toLowerCase());
}

function apparentKind(log: Log, all: readonly Log[]): Kind | undefined {
  if (namedKind(log)) return undefined;
  if (log.text.includes(START) && !RECORD.test(before(log.text, '\n'))) return 'output';
  if (/^\s*\{\s*"/.test(log.text)) return 'report';
  if (RECORD.test(before(log.text.trimStart(), '\n'))) return 'harness';
  return all.length === 1 ? 'output' : undefined;
}

function isOfAnother(task: SweTask, report: Report): boolean {
  return report.task !== undefined && report.task !== task.id;
}

/** The evaluation script names the base commit, and the log traces the script. */
function otherCommit({ id, spec }: SweTask, output: string): Warning[] {
  const commit = TRACED_COMMIT.exec(output)?.[1];
  if (!commit || !spec.baseCommit || output.includes(spec.baseCommit)) return [];
  const message = `The log seems to be of another task: it starts from commit ${commit.slice(0, 10)}, and ${id} from ${spec.baseCommit.slice(0, 10)}.`;
  return [{ code: 'other-task', message }];
}

function disagreement(task: SweTask, report: Report, { resolved }: Verdict): Warning[] {
  if (isOfAnother(task, report))
    return [
      { code: 'other-task', message: `The report beside the log is of ${report.task}, not ${task.id}.` },
    ];
  if (report.resolved === resolved) return [];
  const message = `The run's own report says ${report.resolved ? 'resolved' : 'unresolved'}, but its log does not grade so under SWE-bench 5. It may come from another version of the harness or the dataset.`;
  return [{ code: 'report-differs', message }];
}

/** The harness writes no report when the patch does not apply or the tests time out. */
function loggedEnding(task: SweTask, records: readonly string[]): Verdict | undefined {
  const refusal = records.find((record) => record.startsWith(APPLY_FAILED))?.slice(APPLY_FAILED.length + 1);
  if (refusal !== undefined) {
    const message = `The harness could not apply the patch: ${clip(refusal.trim(), 600)}`;
    return untested(task, 'patch-failed', [{ code: 'patch-failed', message }]);
  }
  const seconds = records
    .filter((record) => record.startsWith('Traceback'))
    .map((record) => /: Test timed out after (\d+) seconds/.exec(record)?.[1])
    .find(Boolean);
  if (seconds) {
    const message = `The harness stopped the tests after ${seconds} seconds.`;
    return untested(task, 'timeout', [{ code: 'timeout', message }]);
  }
  const result = records.find((record) => record.startsWith('report: '));
  const resolved = result?.includes(`\nResult for ${task.id}: resolved: True`);
  const isStated = resolved || result?.includes(`\nResult for ${task.id}: resolved: False`);
  return isStated ? reportedVerdict(task, { resolved: Boolean(resolved) }) : undefined;
}

function unreadable({ id }: SweTask, reason: string, records: readonly string[] = []): BenchError {
  const errors = records.flatMap((record) => /^Error .+/.exec(record)?.[0] ?? []);
  return new BenchError('unreadable-results', `The saved run holds no verdict on ${id}: ${reason}.`, {
    details: errors.slice(0, 3).map((error) => clip(error, 600)),
    remedy: "Give this task's test_output.txt or report.json, or score the patch again.",
  });
}
