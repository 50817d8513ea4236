import type { Attempt } from '../attempt/attempt';
import { codeOf } from '../model/errors';
import type { Job, Warning } from '../model/job';
import { failuresOf, isFailure, type Score } from '../model/score';
import type { Task } from '../model/task';
import { counted } from '../model/text';
import { invoke } from '../quick/invoke';
import { runQuickly } from '../quick/run';
import type { Suite } from '../quick/suite';
import type { Engine } from '../sandbox/sandbox';
import { type ScoreOptions, scoreTask } from '../scoring/score';
import type { Unit } from './explanation';
import type { Hybrids } from './graft/hybrids';
import type { Judges, Ruling } from './search';
import { TimeLimit, withinLimits } from './time-limit';

export interface TrialOptions extends Pick<ScoreOptions, 'suite' | 'overrides'> {
  readonly budget: number;
  /** For one run of the search. */
  readonly runTimeoutMs?: number;
}

export interface Bench {
  readonly engine: Engine;
  readonly attempt: Attempt;
  readonly task: Task;
  /** Absent where tests cannot be run one by one. */
  readonly suite?: Suite;
  readonly hybrids: Hybrids;
}

/** Takes in the container's start and the build, which gold's run may have been spared. */
export const WHOLE_QUICK_RUN_MS = 60 * 60_000;

/** Runs hybrids in the warm container or in fresh ones, and records nothing on the attempt. */
export class Trials {
  private readonly limits: Record<'quick' | 'official', TimeLimit>;
  private timeouts = 0;

  readonly runs = { quick: 0, official: 0 };
  /** How many units are still in question. */
  suspects: number;
  /** Of the hybrid that has every unit. */
  goldScore?: Score;

  constructor(
    private readonly bench: Bench,
    private readonly options: TrialOptions,
    private readonly job: Job,
  ) {
    this.limits = {
      quick: new TimeLimit(options.runTimeoutMs),
      official: new TimeLimit(options.runTimeoutMs),
    };
    this.suspects = bench.hybrids.parts.length;
  }

  get judges(): Judges<Unit> {
    const { suite } = this.bench;
    return {
      quick: suite && ((units, tests) => this.quick(suite, units, tests)),
      official: (units, purpose) => this.official(units, purpose === 'confirm'),
    };
  }

  get warnings(): Warning[] {
    const message = `${counted(this.timeouts, 'run')} of the search passed the time limit, and counted as failing.`;
    return this.timeouts > 0 ? [{ code: 'run-timed-out', message }] : [];
  }

  private async quick(suite: Suite, units: readonly Unit[], entries: readonly string[]): Promise<boolean> {
    const { engine, hybrids } = this.bench;
    const changes = hybrids.graft(units);
    if (!hybrids.canExist(changes)) return false;
    let startedAtMs = Date.now();
    const finished = await withinLimits(this.jobFor('quick', 'Quick run'), (job, limit) => {
      limit(WHOLE_QUICK_RUN_MS);
      const timed: typeof invoke = (...args) => {
        startedAtMs = Date.now();
        limit(this.limits.quick.ms);
        return invoke(...args);
      };
      return runQuickly(
        engine,
        suite,
        { entries, changes, overrides: this.options.overrides, invoke: timed },
        job,
      );
    }).catch((error: unknown) => {
      // Half of a fix may also have half of a test runner.
      if (codeOf(error) === 'runner-missing') return { run: { tests: [] } };
      throw error;
    });
    const tests = finished?.run.tests;
    const passed = tests && !tests.some(isFailure) && tests.some(({ status }) => status === 'passed');
    return this.note('quick', units, passed, startedAtMs);
  }

  private async official(units: readonly Unit[], confirms: boolean): Promise<Ruling> {
    const { engine, attempt, task, hybrids } = this.bench;
    const changes = hybrids.graft(units);
    if (!hybrids.canExist(changes)) return { resolved: false, failing: [] };
    const patch = await attempt.baseline.diff(changes);
    const startedAtMs = Date.now();
    const step = confirms ? 'Confirming with an official score' : 'Official score';
    const scored = await withinLimits(this.jobFor('official', step, confirms), (job, limit) => {
      if (!confirms) limit(this.limits.official.ms);
      return scoreTask(engine, task, { kind: 'patch', patch }, this.options, job);
    });
    const score = scored?.score;
    if (units.length === hybrids.parts.length) this.goldScore = score;
    const resolved = this.note('official', units, score?.resolved, startedAtMs);
    return { resolved, failing: score ? failuresOf(score).map(({ id }) => id) : [] };
  }

  /** A run's own steps and output would drown those of the search, and its warnings are not about the attempt. */
  private jobFor(kind: keyof Trials['runs'], step: string, isAside = false): Job {
    this.runs[kind]++;
    const number = `${this.runs.quick + this.runs.official} of at most ${this.options.budget}`;
    this.job.progress(
      isAside ? step : `${step} ${number}, with ${counted(this.suspects, 'change')} in question`,
    );
    const ignore = (): void => undefined;
    return { signal: this.job.signal, progress: ignore, output: ignore, warn: ignore };
  }

  /** `passed` is undefined for a run that was stopped. */
  private note(
    kind: keyof Trials['runs'],
    units: readonly Unit[],
    passed: boolean | undefined,
    sinceMs: number,
  ): boolean {
    if (passed) this.limits[kind].notePass(Date.now() - sinceMs);
    if (passed === undefined) this.timeouts++;
    const result = passed === undefined ? 'timed out' : passed ? 'passes' : 'fails';
    this.job.output(
      `With ${units.length} of ${counted(this.bench.hybrids.parts.length, 'change')}: ${result} (${kind})\n`,
    );
    return passed ?? false;
  }
}
