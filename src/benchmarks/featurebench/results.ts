const STATUSES = ['PASSED', 'FAILED', 'ERROR', 'XFAIL', 'SKIPPED'] as const;

export type PytestStatus = (typeof STATUSES)[number];

/** One line of pytest's output that gives a result. */
export interface Result {
  /** What the harness calls it, which may be cut short. */
  readonly name: string;
  /** What pytest calls it. Absent for skips that are reported by line number. */
  readonly id?: string;
  readonly status: PytestStatus;
}

/** Reads a log as the harness does for this repository. A name may come more than once. */
export function readResults(repo: string, log: string): Result[] {
  if (repo === 'pydantic/pydantic') return verboseResults(log);
  const summary = summaryLines(log);
  return (repo === 'mesonbuild/meson' ? numberSubtests(summary) : summary).flatMap(summaryResult);
}

/** From the lines that `pytest -v` prints as it goes. */
export function verboseResults(log: string): Result[] {
  const progress = until(
    linesOf(log),
    (line) => line.startsWith('===') && !line.includes('test session starts'),
  );
  return progress.flatMap((line) => {
    const results = STATUSES.filter(
      (status) => line.includes(` ${status} `) || line.includes(` ${status}\t`),
    ).map((status) => ({
      name: line.slice(0, line.indexOf(status)).trim(),
      id: line.slice(0, line.lastIndexOf(` ${status}`)).trim(),
      status,
    }));
    return results.find(({ name }) => name.includes('::')) ?? [];
  });
}

/** Python reads the log with universal newlines, so a lone carriage return ends a line too. */
export function linesOf(log: string): string[] {
  return log.split(/\r\n?|\n/).map((line) => line.trim());
}

function until(lines: readonly string[], isEnd: (line: string) => boolean): readonly string[] {
  const end = lines.findIndex(isEnd);
  return end < 0 ? lines : lines.slice(0, end);
}

/** The first summary counts, even when it is in the captured output of a test that ran pytest itself. */
function summaryLines(log: string): readonly string[] {
  const lines = linesOf(log);
  const heading = lines.findIndex((line) => /short test summary info/i.test(line));
  return heading < 0 ? [] : until(lines.slice(heading + 1), (line) => line.startsWith('==='));
}

/** Turns each failed subtest into a failure of its own, named `test[n]`. */
function numberSubtests(lines: readonly string[]): string[] {
  const counts = new Map<string, number>();
  return lines.map((line) => {
    const rest = /^SUBFAILED(?:\(<subtest>\))?\s+(.+)/s.exec(line)?.[1];
    if (!rest) return line;
    const name = beforeDash(rest);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return `FAILED ${name}[${count}]`;
  });
}

function summaryResult(line: string): Result[] {
  const status = STATUSES.find((word) => line.startsWith(`${word} `));
  if (!status) return [];
  const rest = line.slice(status.length).trim();
  if (status === 'SKIPPED') {
    const file = /^\[\d+\]\s+(.+?)(?::\d+)?:\s/s.exec(rest)?.[1];
    return file ? [{ name: file.trim(), status }] : [];
  }
  const name = beforeDash(rest);
  // The dash that the harness takes for the start of a message may be inside the test's parameters.
  const parameterised = name.includes('[') ? /^.*?\](?= - |$)/s.exec(rest)?.[0] : undefined;
  return [{ name, id: status === 'PASSED' ? rest : (parameterised ?? name), status }];
}

function beforeDash(text: string): string {
  const dash = text.search(/\s-\s/);
  return dash < 0 ? text : text.slice(0, dash).trim();
}
