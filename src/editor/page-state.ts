import type { PatchFit } from '../attempt/given-patch';
import { excerpt, type Misfit, misfitLabel, repairLabel } from '../model/misfit';
import type { FileReview, Rates } from '../model/review';
import { countsLabel, failuresOf, marksOf, outcomeLabel } from '../model/score';
import { hasMiss, isMiss, ratesLabel } from '../review/wording';
import { CHECK_WITH_GOLD, isCause } from '../scoring/findings';
import type { GivenPatch } from './given-patch';
import type { Coverage } from './gold/coverage';
import type { PageCheck, PageMisfit, PageState } from './page-messages';
import type { Checks } from './results/checks';
import type { Scores } from './results/scores';
import type { Session } from './session';
import { timeLabel } from './text';

type PageCoverage = NonNullable<PageState['coverage']>;

export interface PageSources {
  readonly session: Session;
  readonly scores: Scores;
  readonly coverage: Coverage;
  readonly checks: Checks;
  readonly given: GivenPatch;
}

export function pageState(sources: PageSources): PageState {
  const { session, scores, coverage, given } = sources;
  const { id, benchmark, repo, statement, unscorable } = session.task;
  const { model = '', attemptNumber } = session.attempt.record.prediction ?? {};
  return {
    title: id,
    facts: [benchmark, repo, model, attemptNumber ? `try ${attemptNumber}` : ''].filter(Boolean),
    statement,
    isIssue: benchmark === 'swebench',
    isScoring: scores.isScoring,
    unscorable: unscorable && `${unscorable.message} ${unscorable.remedy}`,
    patch: given.fit && patchOf(given.fit),
    verdict: verdictOf(sources),
    coverage: coverageOf(coverage),
  };
}

function verdictOf(sources: PageSources): PageState['verdict'] {
  const { scores } = sources;
  if (!scores.shown) return undefined;
  const { number, score } = scores.shown;
  const notes = [
    `Score ${number}`,
    timeLabel(score.startedAt),
    !score.imported && `${(score.durationMs / 1000).toFixed(1)} s`,
    score.suite && `${score.suite} suite`,
    score.goldRevealed && 'after gold was revealed',
  ];
  const isInDoubt = !score.resolved && score.outcome !== 'patch-failed' && score.outcome !== 'empty-patch';
  return {
    label: outcomeLabel(score.outcome),
    counts: countsLabel(score),
    resolved: score.resolved,
    isStale: scores.isStale,
    hasFailures: failuresOf(score).length > 0,
    notes: notes.filter(Boolean).join(' · '),
    marks: marksOf(score),
    warnings: score.warnings
      // The page has a button for that.
      .filter(({ code }) => code !== CHECK_WITH_GOLD.code)
      .map((warning) => ({
        message: warning.message,
        isCause: isCause(warning),
        location: warning.location && scores.locate(warning.location) && warning.location,
      })),
    checks: isInDoubt ? checksOf(sources) : [],
  };
}

function checksOf({ checks, coverage, session }: PageSources): PageCheck[] {
  const offered = [
    ['gold', 'checkWithGold', 'Check with Gold'],
    ['no-patch', 'checkWithNoPatch', 'Check with No Patch'],
  ] as const;
  return offered
    .filter(([control]) => !session.task.unscorable && (control !== 'gold' || coverage.view?.kind !== 'none'))
    .map(([control, command, label]) => {
      const done = checks.done.get(control);
      const result = done && { environment: done.environment, message: done.message };
      return { command, label, isRunning: checks.running.has(control), result };
    });
}

function patchOf(fit: PatchFit): PageState['patch'] {
  const misfits = fit.misfits.map(misfitOf);
  return fit.state === 'held'
    ? {
        label: 'The patch does not apply as given',
        notes: [...fit.faults, 'Whatever you make of it is scored as a repaired patch.'],
        canRepair: fit.canRepair,
        misfits,
      }
    : { label: 'Repaired patch', notes: [repairLabel(fit)], canRepair: false, misfits };
}

function misfitOf(misfit: Misfit): PageMisfit {
  const { reason, line, expected = '', actual = '' } = misfit;
  const marked = (text: string, other: string): PageMisfit['expected'] => {
    const shared = new Set(other.split('\n'));
    return text === ''
      ? []
      : excerpt(text).map((each) => ({ text: each, differs: other !== '' && !shared.has(each) }));
  };
  return {
    label: misfitLabel(misfit),
    reason,
    line,
    expected: marked(expected, actual),
    actual: marked(actual, expected),
  };
}

function coverageOf(coverage: Coverage): PageCoverage | undefined {
  const { view } = coverage;
  if (!view) return undefined;
  if (view.kind === 'none') {
    const missing = view.interfaces.filter(({ location }) => !location);
    const total = view.interfaces.length;
    return {
      note: view.reason,
      canCompare: false,
      meters:
        total > 0
          ? [{ label: 'Interfaces', done: total - missing.length, total, detail: 'defined so far' }]
          : [],
      misses: missing.map(({ name }) => ({ label: name, status: 'not defined yet' })),
    };
  }

  const { files, functions, metricsIncludingAdded } = view.review;
  const meter = (
    label: string,
    items: readonly FileReview[],
    rates: Rates,
  ): PageCoverage['meters'][number] => ({
    label,
    done: items.filter(({ status }) => status === 'modified').length,
    total: items.filter(({ status }) => status !== 'extra').length,
    detail: ratesLabel(rates),
  });
  const misses = coverage.filesByUrgency.filter(hasMiss).map(({ path, functions: marks }) => {
    const names = marks.filter((mark) => isMiss(mark.status)).map(({ name }) => name);
    const status = [coverage.label('missed'), names.join(', ')].filter(Boolean).join(': ');
    return { path, label: path, status };
  });
  return {
    note: '',
    canCompare: true,
    meters: [
      meter('Files', files, metricsIncludingAdded.modification.file),
      meter('Functions', functions, metricsIncludingAdded.modification.function),
    ],
    misses,
  };
}
