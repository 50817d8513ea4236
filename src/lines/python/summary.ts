import { BenchError } from '../../model/errors';
import type { Warning } from '../../model/job';
import { isRow, parseJson } from '../../model/json';
import { type FileLines, unionOf } from '../../model/line-coverage';
import { append, groupBy } from '../../model/multimap';
import type { QuickResult } from '../../model/quick';
import { listed } from '../../model/text';
import { CaseIndex } from '../../reports/case-index';
import type { Case } from '../../reports/report';

/** What summarise.py prints. */
export interface Summary {
  readonly files: readonly {
    readonly path: string;
    readonly executable: readonly number[];
    readonly lastLines: readonly [first: number, last: number][];
    /** A context is empty outside any test, and otherwise the JSON of the runner's id and alias for one. */
    readonly byContext: readonly [context: string, lines: readonly number[]][];
  }[];
  readonly unparsed: readonly string[];
  /** Files of which only a different, installed copy ran. */
  readonly stale: readonly string[];
  readonly wasStarted: boolean;
  readonly wasDisplaced: boolean;
  readonly failure: string | null;
}

export function readSummary(printed: string, paths: readonly string[]): Summary {
  const parsed = parseJson(printed.trimEnd().split('\n').at(-1));
  const summary = isRow(parsed) && Array.isArray(parsed.files) ? (parsed as unknown as Summary) : undefined;
  const asked = new Set(paths);
  if (summary?.wasStarted) return { ...summary, files: summary.files.filter(({ path }) => asked.has(path)) };
  throw new BenchError('coverage-not-started', 'coverage.py did not start in the process of the tests.', {
    details: summary?.failure?.trimEnd().split('\n').slice(-5),
    remedy:
      'It needs a Python with sqlite3, and a test command that keeps PYTHONPATH and passes neither -I, -E nor -S. Run the tests without coverage.',
  });
}

export function warningsOf({ unparsed, stale, wasDisplaced }: Summary): Warning[] {
  const when = (holds: boolean, code: string, message: string): Warning[] =>
    holds ? [{ code, message }] : [];
  return [
    ...when(unparsed.length > 0, 'not-measured', `The task's Python cannot parse ${listed(unparsed)}.`),
    ...when(
      stale.length > 0,
      'installed-copy',
      `The tests ran an installed copy of ${listed(stale)} that differs from the repository's, so none of its lines count.`,
    ),
    ...when(
      wasDisplaced,
      'tracer-displaced',
      'The tests installed a tracer of their own, and the lines that ran under it are not counted.',
    ),
  ];
}

/** A runner may run more tests than were asked for. The lines of those are left out. */
export function linesOf(
  { files }: Summary,
  tests: readonly QuickResult[],
  listedIds: readonly string[],
): FileLines[] {
  const contexts = new Set(files.flatMap(({ byContext }) => byContext.map(([context]) => context)));
  const owners = ownersOf([...contexts], tests, listedIds);
  const groups = [...groupBy(tests, ({ group }) => group)];
  return files.map(({ path, executable, lastLines, byContext }) => {
    const parts = new Map<string, (readonly number[])[]>();
    for (const [context, lines] of byContext)
      for (const id of owners.get(context) ?? []) append(parts, id, lines);
    const byTest = new Map([...parts].map(([id, lists]) => [id, unionOf(lists)]));
    const outside = byContext.find(([context]) => context === '')?.[1] ?? [];
    const byGroup = Object.fromEntries(
      groups.flatMap(([group, members]) =>
        group ? [[group, unionOf(members.map(({ id }) => byTest.get(id) ?? []))] as const] : [],
      ),
    );
    const executed = unionOf([outside, ...byTest.values()]);
    return { path, executable, executed, byTest, byGroup, lastLines: new Map(lastLines) };
  });
}

/** The tests that each context belongs to, matched as their results are. */
function ownersOf(
  contexts: readonly string[],
  tests: readonly QuickResult[],
  listedIds: readonly string[],
): Map<string, string[]> {
  const cases: Case[] = [];
  const contextsById = new Map<string, string[]>();
  for (const context of contexts) {
    const names = parseJson(context);
    const [id, alias] = Array.isArray(names) ? (names as unknown[]) : [];
    if (typeof id !== 'string') continue;
    cases.push({ id, alias: typeof alias === 'string' ? alias : undefined, status: 'passed' });
    append(contextsById, id, context);
  }
  const index = new CaseIndex([{ cases, breakages: [] }], listedIds);
  const owners = new Map<string, string[]>();
  for (const { id } of tests)
    for (const each of index.casesOf(id))
      for (const context of contextsById.get(each.id) ?? []) append(owners, context, id);
  return owners;
}
