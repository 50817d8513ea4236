import { BenchError } from '../../model/errors';
import type { Warning } from '../../model/job';
import type { TestGroup, TestLists, TestResult, Verdict } from '../../model/score';
import { listed } from '../../model/text';
import { holdsDiff } from '../../patch/parse';
import type { SavedRun } from '../benchmark';
import { grade, untested } from './grade';
import { type Journal, journalIn, type Report, reportIn } from './harness-files';
import { type Run, succeeded, type TestFile, testFiles } from './run';
import { savedRuns } from './saved-runs';
import type { FeatureTask } from './task';
import { candidateWarnings } from './warnings';

const GIVE_MORE =
  "Give report.json or run_instance.log as well, from the prediction's folder under eval_outputs.";
const INFERRED: Warning = {
  code: 'verdict-inferred',
  message: `No exit code was given, so the verdict rests on the failure that pytest reports. ${GIVE_MORE}`,
};

/** The report has the last word, and then the exit codes. Test output alone can show only that a run failed. */
export function gradeSaved(task: FeatureTask, { logs, patch }: SavedRun): Verdict {
  const read = logs.map((log) => ({ log, report: reportIn(log.text), journal: journalIn(log.text) }));
  const report = read.find((each) => each.report)?.report;
  const journal = read.find((each) => each.journal)?.journal;
  const other = [report?.task, journal?.task].find((id) => id !== undefined && id !== task.id);
  if (other)
    throw unreadable(
      `These results are of ${other}, not of ${task.id}.`,
      'Name that task, or give other files.',
    );
  const unapplied = withoutTests(report, journal, patch);
  if (unapplied) return unapplied;

  const exitCodeOf = ({ group, file }: TestFile): number | undefined =>
    journal?.exitCodes.get(group === 'failToPass' ? '' : file) ?? (report?.resolved ? 0 : undefined);
  const outputs = read.filter((each) => !each.report && !each.journal).map(({ log }) => log);
  const runs = savedRuns(task, outputs, exitCodeOf);
  const codes = testFiles(task.spec).map(exitCodeOf);
  const recorded = codes.some(Boolean) ? false : codes.includes(undefined) ? undefined : true;
  const official = report?.resolved ?? recorded;
  if (official === undefined && runs.every(succeeded)) {
    const found =
      runs.length > 0
        ? 'A log of passing tests does not record them'
        : "These files hold no run of this task's tests";
    throw unreadable(
      `FeatureBench takes its verdict from the exit codes of its test runs. ${found}.`,
      GIVE_MORE,
    );
  }

  const unlogged = testFiles(task.spec).filter(({ file }) => !runs.some((run) => run.file === file));
  const graded = grade(runs, [
    ...(official === undefined ? [INFERRED] : []),
    ...(journal?.warnings ?? []),
    ...(patch ? candidateWarnings(task.spec, patch) : []),
    ...(unlogged.length > 0 ? [noLogs(unlogged)] : []),
  ]);
  const resolved = official ?? false;
  const outcome = resolved ? 'resolved' : graded.resolved ? 'unresolved' : graded.outcome;
  const passRate = runs[0]?.group === 'failToPass' ? graded.passRate : undefined;
  const verdict = { ...graded, resolved, outcome, passRate } as const;
  return report ? withLists(verdict, report, runs) : verdict;
}

/** The harness also reports "not applied" when its own set-up failed, which is no verdict on the patch. */
function withoutTests(report?: Report, journal?: Journal, patch?: Buffer): Verdict | undefined {
  const failure = report?.error ?? journal?.failure;
  if (failure) throw unreadable(`The harness failed on this prediction: ${failure}`, 'Score the patch here.');
  if (report?.patch_successfully_applied ?? (journal?.patch !== 'empty' && journal?.patch !== 'refused'))
    return undefined;
  if (journal && !journal.patch)
    throw unreadable('The harness stopped before it tried the patch.', 'Score the patch here.');

  const warnings = journal?.warnings ?? [];
  const isEmpty =
    report?.patch_exists === false || journal?.patch === 'empty' || (patch && !holdsDiff(patch));
  if (isEmpty) return untested('empty-patch', warnings);
  const message = `Git could not apply the patch${journal?.refusal ? `: ${journal.refusal}` : ''}.`;
  return untested('patch-failed', [...warnings, { code: 'patch-failed', message }]);
}

function withLists(verdict: Verdict, { tests_status, pass_rate }: Report, runs: readonly Run[]): Verdict {
  const logged = new Set(runs.flatMap(({ group, results }) => results.map(({ name }) => `${group} ${name}`)));
  const unlogged = (group: TestGroup, lists: TestLists): TestResult[] =>
    (['passed', 'failed'] as const).flatMap((status) =>
      [...new Set(lists[status])]
        .filter((id) => !logged.has(`${group} ${id}`))
        .map((id) => ({ id, group, status })),
    );
  const { FAIL_TO_PASS: failToPass, PASS_TO_PASS: passToPass } = tests_status;
  const tests = [
    ...verdict.tests,
    ...unlogged('failToPass', failToPass),
    ...unlogged('passToPass', passToPass),
  ];
  return { ...verdict, failToPass, passToPass, tests, passRate: pass_rate ?? verdict.passRate };
}

function noLogs(files: readonly TestFile[]): Warning {
  return {
    code: 'no-details',
    message: `There is no test output for ${listed(files.map(({ file }) => file))}.`,
  };
}

function unreadable(message: string, remedy: string): BenchError {
  return new BenchError('unreadable-results', message, { remedy });
}
