import { goFailure } from '../failures/go';
import type { Case, Failure, Report } from '../report';
import { matchLine } from '../text';

/** Not tied to the start of a line, since a test may print without ending its own. */
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \(([\d.]+)s\)$/;
const TURN = /^=== (?:RUN|CONT|NAME|PAUSE) +(\S*)$/;
const PACKAGE_END = /^(?:PASS$|FAIL$|(?:FAIL|ok {2})\t|exit status \d+$)/;
const STATUSES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;

export interface GoResult extends Case {
  readonly status: 'passed' | 'failed' | 'skipped';
}

export function goResult(line: string): GoResult | undefined {
  const [, word, id, seconds] = matchLine(RESULT, line) ?? [];
  if (id === undefined) return undefined;
  return { id, status: STATUSES[word as keyof typeof STATUSES], durationMs: Number(seconds) * 1000 };
}

interface Run {
  result?: GoResult;
  readonly printed: string[];
}

/** With or without `-v`. Ids name no package, as in published lists. */
export function readGo(lines: readonly string[]): Report {
  const packages = [new Map<string, Run>()];
  let current: Run | undefined;
  for (const line of lines) {
    const result = goResult(line);
    const id = result?.id ?? matchLine(TURN, line)?.[1];
    if (id) {
      current = packages.at(-1)?.get(id) ?? { printed: [] };
      packages.at(-1)?.set(id, current);
      current.result = result ?? current.result;
    } else if (id === '' || PACKAGE_END.test(line)) {
      if (id !== '' && packages.at(-1)?.size) packages.push(new Map());
      current = undefined;
    } else current?.printed.push(line);
  }
  return { cases: packages.flatMap(casesOf), breakages: [] };
}

function casesOf(runs: ReadonlyMap<string, Run>): Case[] {
  const cases = [...runs].flatMap(([id, { result, printed }]): Case[] => {
    if (result) return [{ ...result, failure: result.status === 'failed' ? goFailure(printed) : undefined }];
    // A time-out, or a panic in another goroutine, ends the process before it prints a result.
    const failure = goFailure(printed);
    return failure && /^(?:panic|fatal error): /.test(failure.message)
      ? [{ id, status: 'failed', failure }]
      : [];
  });
  // A test fails with its subtests, and says nothing of its own.
  const inherited = new Map<string, Failure>();
  for (const { id, failure } of cases) {
    const parts = id.split('/', 10);
    for (let length = 1; failure && length < parts.length; length++) {
      const parent = parts.slice(0, length).join('/');
      if (!inherited.has(parent)) inherited.set(parent, { ...failure, message: `${id}: ${failure.message}` });
    }
  }
  return cases.map((each) =>
    each.status === 'failed' ? { ...each, failure: inherited.get(each.id) ?? each.failure } : each,
  );
}
