import type { FileReview, Rates } from '../model/review';
import { countsLabel, failuresOf, outcomeLabel } from '../model/score';
import type { Task } from '../model/task';
import { hasMiss, isMiss, ratesLabel } from '../review/wording';
import type { Coverage } from './gold/coverage';
import type { PageState } from './page-messages';
import type { Scores } from './results/scores';
import { timeLabel } from './text';

type PageCoverage = NonNullable<PageState['coverage']>;

export function pageState(task: Task, scores: Scores, coverage: Coverage): PageState {
  return {
    title: task.id,
    facts: [task.benchmark, task.repo].filter(Boolean),
    statement: task.statement,
    isScoring: scores.isScoring,
    verdict: verdictOf(scores),
    coverage: coverageOf(coverage),
  };
}

function verdictOf({ shown, isStale }: Scores): PageState['verdict'] {
  if (!shown) return undefined;
  const { number, score } = shown;
  const notes = [
    `Score ${number}`,
    timeLabel(score.startedAt),
    `${(score.durationMs / 1000).toFixed(1)} s`,
    score.suite && `${score.suite} suite`,
    score.goldRevealed && 'after gold was revealed',
  ];
  return {
    label: outcomeLabel(score.outcome),
    counts: countsLabel(score),
    resolved: score.resolved,
    isStale,
    hasFailures: failuresOf(score).length > 0,
    notes: notes.filter(Boolean).join(' · '),
    warnings: score.warnings.map(({ message }) => message),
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
