import { quietJob } from '../model/job';
import type { QuickResult } from '../model/quick';
import { isFailure, type Log, type TestStatus } from '../model/score';
import { CaseIndex } from '../reports/case-index';
import { keyOf, nameOf, spellingsOf } from '../reports/case-key';
import { readLogs, reportsOf } from '../reports/logs';
import { readOutcomes } from '../reports/outcomes';
import { type Case, worseStatus } from '../reports/report';
import { parseTestId } from '../reports/test-id';
import type { Arrival, Selection } from '../runners/runner';
import { offloaded } from '../threads/offload';
import { fileOf } from './choice';
import type { KnownTest } from './listing';
import type { Suite } from './suite';

type Listing = Pick<Suite, 'tests'> & { readonly facts: Pick<Suite['facts'], 'ids'> };

interface Ending {
  readonly arrivals: readonly Arrival[];
  readonly logs: readonly Log[];
  readonly exitCode: number;
}

export const concludeAside = offloaded('conclude', (suite: Listing, selection: Selection, ending: Ending) =>
  new Results(suite, selection).of(ending),
);

/**
 * Turns what a runner reports into the results that were asked for. A test that the task lists by id gets one result
 * under that id, however many cases it has. Any other test, and a whole file, gets one for each case.
 */
export class Results {
  private readonly arrivals: Arrival[] = [];
  private readonly listed: ReadonlySet<string>;
  private readonly known: ReadonlyMap<string, KnownTest>;
  private readonly groups: ReadonlyMap<string, KnownTest['group']>;
  /** The chosen ids, under a spelling that they share with the runner's. */
  private readonly chosen: ReadonlyMap<string, string>;
  private readonly files: ReadonlySet<string>;

  constructor(
    private readonly suite: Listing,
    private readonly selection: Selection,
  ) {
    const { tests, facts } = suite;
    this.listed = new Set(facts.ids);
    this.known = new Map(tests.map((test) => [test.id, test]));
    this.groups = new Map(
      facts.ids.length > 0 ? [] : tests.map(({ id, group }) => [parseTestId(id).unit, group]),
    );
    this.chosen = new Map(selection.tests.map(({ id }) => [spell(id), id]));
    const units = tests
      .filter((test) => selection.files.includes(fileOf(test)))
      .map(({ id }) => parseTestId(id).unit);
    this.files = new Set([...selection.files, ...units]);
  }

  /** Returns the result that this settles, if it is plain that it settles one. */
  add(arrival: Arrival): QuickResult | undefined {
    this.arrivals.push(arrival);
    const { id, alias = id, status } = arrival;
    const spellings = [...spellingsOf(keyOf(id).parameter)].map((parameter) => spell(id, parameter));
    const exact = [...spellings, spell(alias)].map((key) => this.chosen.get(key)).find(Boolean);
    if (exact !== undefined) return this.resultOf(this.listed.has(exact) ? exact : id, status);

    const whole = this.chosen.get(spell(id, ''));
    // A listed test has passed only once all its cases have.
    if (whole !== undefined && this.listed.has(whole))
      return status === 'failed' ? this.resultOf(whole, status) : undefined;
    return whole !== undefined || this.files.has(parseTestId(id).unit)
      ? this.resultOf(id, status)
      : undefined;
  }

  /** All of them, from the arrivals and the logs together. */
  conclude(logs: readonly Log[], exitCode = 0, signal = quietJob().signal): Promise<QuickResult[]> {
    const { suite, selection, arrivals } = this;
    const listing = { tests: suite.tests, facts: { ids: suite.facts.ids } };
    return concludeAside(signal, listing, selection, { arrivals, logs, exitCode });
  }

  /** What `conclude` does, in whichever thread. */
  async of({ arrivals, logs, exitCode }: Ending): Promise<QuickResult[]> {
    const { tests, files } = this.selection;
    const readings = await readLogs(logs);
    const reports = [{ cases: arrivals, breakages: [] }, ...reportsOf(readings)];
    const index = new CaseIndex(reports, this.suite.facts.ids);
    const unreported = (id: string): QuickResult =>
      this.resultOf(
        id,
        index.breakageOf({ id, group: 'failToPass', status: 'missing' }) ? 'error' : 'missing',
      );
    const each = (id: string, cases: readonly Case[]): QuickResult[] =>
      cases.length > 0 ? cases.map((one) => this.resultOf(one.id, one.status)) : [unreported(id)];

    const ofTests = tests.flatMap(({ id }) => {
      const cases = index.casesOf(id);
      if (!this.listed.has(id) || cases.length === 0) return each(id, cases);
      return [this.resultOf(id, cases.map(({ status }) => status).reduce(worseStatus))];
    });
    // Only Python's ids name their files.
    const all = (): readonly Case[] => (arrivals.length > 0 ? arrivals : readOutcomes(logs));
    const ofFiles = files.flatMap((path) => each(path, path.endsWith('.py') ? index.casesOf(path) : all()));

    // A file's results show only the tests that ended, so a crash would otherwise hide the rest.
    const isCutShort = readings.some(({ stop }) => stop?.when === 'midway');
    const unreached = (isCutShort ? this.suite.tests : [])
      .filter((test) => files.includes(fileOf(test)) && index.casesOf(test.id).length === 0)
      .map(({ id }) => unreported(id));
    const results = [...ofFiles, ...unreached, ...ofTests];
    const isExplained = reports.some(({ cases, breakages }) => breakages.length > 0 || cases.some(isFailure));
    if (!results.some(isFailure) && (isCutShort || (exitCode !== 0 && !isExplained)))
      results.push(this.abnormalEnd(exitCode));
    return [...new Map(results.map((result) => [result.id, result])).values()];
  }

  /** Keeps a run that ended badly from being all green. */
  private abnormalEnd(exitCode: number): QuickResult {
    const id = this.selection.files.at(-1) ?? this.selection.tests.at(-1)?.id ?? '';
    const message = `No test failed, but the runner did not end normally (exit status ${exitCode}).`;
    return { ...this.resultOf(id, 'error'), message };
  }

  private resultOf(id: string, status: TestStatus): QuickResult {
    const { unit, parameter = '' } = parseTestId(id);
    const test = this.known.get(id) ?? this.known.get(id.slice(0, id.length - parameter.length));
    return { id, status, group: test?.group ?? this.groups.get(unit), location: test?.location };
  }
}

function spell(id: string, parameter?: string): string {
  const key = keyOf(id);
  return nameOf([...key.segments, parameter ?? key.parameter]);
}
