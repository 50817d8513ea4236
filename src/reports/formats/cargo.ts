import type { TestStatus } from '../../model/score';
import { rustFailure } from '../failures/rust';
import type { Report, Running } from '../report';
import { matchLine } from '../text';

const BINARY = /^\s+(?:Running .*deps\/([\w-]+)-[0-9a-f]+\)?|Doc-tests ([\w-]+))$/;
const RUNNING = /^running \d+ tests?$/;
const STARTED = /^test (.+?)(?: - should panic)? \.\.\. (.*)$/;
const RESULT = /^(ok|FAILED|ignored)(?:, .*)?$/;
const OUTPUT = /^---- (.+) stdout ----$/;
const STATUSES: Readonly<Record<string, TestStatus>> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

interface Run {
  readonly id: string;
  status?: TestStatus;
  readonly printed: string[];
}

/** Ids begin with the name of the test binary, where the log has it. */
export function readCargo(lines: readonly string[]): Report {
  const runs: Run[] = [];
  let prefix = '';
  let inBinary = false;
  let current: Run | undefined;
  for (const line of lines) {
    const binary = matchLine(BINARY, line);
    if (binary) prefix = `${binary[1] ?? binary[2]}::`;
    if (RUNNING.test(line)) inBinary = true;
    if (line.startsWith('test result: ')) inBinary = false;
    if (!inBinary || line === 'failures:' || line === 'successes:') {
      current = undefined;
      continue;
    }
    const started = matchLine(STARTED, line);
    const name = started?.[1] ?? matchLine(OUTPUT, line)?.[1];
    if (name !== undefined) {
      current = { id: prefix + name, printed: [] };
      runs.push(current);
      if (!started) continue;
    }
    // With `--nocapture`, a test's output comes between its name and its result.
    const text = started?.[2] ?? line;
    const status = STATUSES[matchLine(RESULT, text)?.[1] ?? ''];
    if (current && status) {
      current.status = status;
      current = undefined;
    }
    current?.printed.push(text);
  }

  // `--show-output` prints the output of passed tests in the same way as that of failed ones.
  const passed = new Set(runs.filter(({ status }) => status === 'passed').map(({ id }) => id));
  const cases = runs.flatMap(({ id, status, printed }) => {
    if (status === undefined && passed.has(id)) return [];
    const explains = (status ?? 'failed') === 'failed' && printed.some(Boolean);
    return [{ id, status: status ?? 'failed', failure: explains ? rustFailure(printed) : undefined }];
  });
  return { cases, breakages: [] };
}

/** Only with one thread does a test's name come before its result is known. */
export function runningInCargo(lines: readonly string[]): Running | undefined {
  if (!lines.some((line) => RUNNING.test(line))) return undefined;
  const last = lines.findLast((line) => matchLine(STARTED, line));
  const [, test, result = ''] = matchLine(STARTED, last) ?? [];
  return RESULT.test(result) ? {} : { test };
}
