import { append } from '../model/multimap';
import type { TestResult } from '../model/score';
import { type Key, keyOf, nameOf, spellingsOf, suffixesOf } from './case-key';
import { worseStatus, type Breakage, type Case, type Failure, type Report } from './report';
import { parseTestId } from './test-id';

/** The cases of one test, or of all the tests in one class or file. */
interface Group {
  readonly cases: Case[];
  readonly byParameter: Map<string, Case[]>;
}

/** Finds what the logs say of a listed test, although the list and the runner spell its id differently. */
export class CaseIndex {
  private readonly groups = new Map<string, Group>();
  /** Under each proper suffix of its name, for a list whose ids start at a deeper folder than the log's. */
  private readonly groupNames = new Map<string, string[]>();
  private readonly scopes = new Map<string, Breakage>();
  private readonly scopeSuffixes = new Map<string, Breakage>();
  private readonly byAlias = new Map<string, Case[]>();
  private readonly fatal?: Breakage;
  /** The breakage, where the logs have just one, however often. */
  private readonly sole?: Breakage;
  private readonly listed: ReadonlySet<string>;

  constructor(reports: readonly Report[], listedIds: readonly string[]) {
    this.listed = new Set(listedIds.map((id) => nameOf(keyOf(id).segments)));
    for (const [key, each] of distinctCases(reports)) this.add(key, each);

    const breakages = reports.flatMap((report) => report.breakages);
    this.fatal = breakages.find(({ fatal }) => fatal);
    const isOne = new Set(breakages.map(({ failure }) => failure.message)).size === 1;
    this.sole = isOne ? breakages[0] : undefined;
    for (const breakage of breakages.reverse()) {
      const { segments } = keyOf(breakage.scope ?? '');
      this.scopes.set(nameOf(segments), breakage);
      for (const suffix of suffixesOf(segments)) this.scopeSuffixes.set(suffix, breakage);
    }
  }

  /** An id without a parameter stands for all its cases, and a class or file for all its tests. */
  casesOf(id: string): readonly Case[] {
    const aliased = this.byAlias.get(id);
    if (aliased) return aliased;
    const { segments, parameter } = keyOf(id);
    const group = this.groupOf(segments);
    return (parameter === '' ? group?.cases : group?.byParameter.get(parameter)) ?? [];
  }

  /** The id that says where a test is, for one that is listed by an alias. Of namesakes, one that failed. */
  runnerIdOf(id: string): string {
    const cases = this.byAlias.get(id) ?? [];
    return (cases.find(({ failure }) => failure) ?? cases.at(-1))?.id ?? id;
  }

  /** What kept this test from running: the breakage nearest to it, or else one that ended the run. */
  breakageOf(test: TestResult): Breakage | undefined {
    const { segments } = keyOf(test.id);
    for (let length = segments.length; length > 0; length--) {
      const owner = segments.slice(0, length);
      const breakage =
        this.scopes.get(nameOf(owner)) ??
        this.scopeSuffixes.get(nameOf(owner)) ??
        suffixesOf(owner).flatMap((suffix) => this.scopes.get(suffix) ?? [])[0];
      if (breakage) return breakage;
    }
    return this.fatal ?? (isAdrift(test) ? this.sole : undefined);
  }

  private groupOf(segments: readonly string[]): Group | undefined {
    const name = nameOf(segments);
    if (this.groups.has(name)) return this.groups.get(name);
    // A namesake in another folder is never taken when it is listed itself, or is one of several.
    const isFree = (other: string): boolean => this.groups.has(other) && !this.listed.has(other);
    const longer = this.groupNames.get(name)?.filter(isFree) ?? [];
    const match = longer.length === 1 ? longer[0] : suffixesOf(segments).find(isFree);
    return match === undefined ? undefined : this.groups.get(match);
  }

  private add({ segments, fileLength, parameter }: Key, each: Case): void {
    for (const alias of each.aliases ?? (each.alias ? [each.alias] : [])) append(this.byAlias, alias, each);
    for (let length = Math.max(fileLength, 1); length <= segments.length; length++) {
      const owner = segments.slice(0, length);
      const name = nameOf(owner);
      let group = this.groups.get(name);
      if (!group) {
        group = { cases: [], byParameter: new Map() };
        this.groups.set(name, group);
        for (const suffix of suffixesOf(owner)) append(this.groupNames, suffix, name);
      }
      group.cases.push(each);
      if (length < segments.length || parameter === '') continue;
      for (const spelling of spellingsOf(parameter)) append(group.byParameter, spelling, each);
    }
  }
}

/** A test with no result and an id that names no file, which any breakage may have kept from running. */
export function isAdrift({ id, status }: TestResult): boolean {
  return status === 'missing' && parseTestId(id).spelling === 'plain';
}

/** Several logs, and several parts of one, report the same case. Each may know something more. */
function distinctCases(reports: readonly Report[]): Iterable<[Key, Case]> {
  const distinct = new Map<string, [Key, Case]>();
  for (const each of reports.flatMap(({ cases }) => cases)) {
    const key = keyOf(each.id);
    const name = nameOf([...key.segments, key.parameter]);
    const known = distinct.get(name)?.[1] ?? each;
    const worse = worseStatus(known.status, each.status);
    // Jest calls the tests that a command filters out skipped, though another command may have run them.
    const status = worse === 'skipped' && [known.status, each.status].includes('passed') ? 'passed' : worse;
    const failure = detail(each.failure) > detail(known.failure) ? each.failure : known.failure;
    distinct.set(name, [
      key,
      {
        id: known.id,
        alias: known.alias ?? each.alias,
        aliases: known.aliases ?? each.aliases,
        status,
        failure,
        durationMs: known.durationMs ?? each.durationMs,
      },
    ]);
  }
  return distinct.values();
}

function detail(failure: Failure | undefined): number {
  if (!failure?.message) return 0;
  return 1 + Number(failure.frames.length > 0) + Number(failure.comparison !== undefined);
}
