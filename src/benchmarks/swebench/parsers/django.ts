import { before, linesOf, SPACE, strip, words } from './python-text';
import type { Reading, Result } from './result';

const DOTS = ' ... ';
const PASS = / \.\.\. (?:ok| ?OK)$/;
const FAILURES = [
  ['FAIL', 'FAILED'],
  ['ERROR', 'ERROR'],
] as const;

/** This test passes wherever its description is printed, unless the same line says otherwise. */
const ALWAYS_PASSING = '--version is equivalent to version';
/** In one task, a migration's message runs into the name of a test. */
const MIGRATION = 'Applying sites.0002_alter_domain_unique...';

/** Output that comes between a test's dots and its `ok`. */
interface Interruption {
  /** A pattern for how it starts. */
  readonly opening: string;
  /** The text that ends it, on the line before the `ok`. */
  readonly closing: string;
  readonly manyLines?: true;
}

const INTERRUPTIONS: readonly Interruption[] = [
  { opening: 'Testing against Django installed in ', closing: ' silenced).', manyLines: true },
  { opening: 'Internal Server Error: /', closing: '/' },
  { opening: String.raw`System check identified no issues \(0 silenced\)(?=\nok(?:\n|$))`, closing: '' },
];

/** Reads what `runtests.py --verbosity 2` prints. A test with a docstring is known by its first line. */
export function django(log: string): Reading {
  const lines = linesOf(log).map(strip);
  const interrupted = INTERRUPTIONS.flatMap((interruption) => [...passesDespite(interruption, log)]);
  return {
    results: [...lineResults(lines), ...interrupted],
    fatalLine: lines.find((line) => /^(?:FAIL|ERROR):/.test(line) && words(line, 2).length < 2),
  };
}

function* lineResults(lines: readonly string[]): Generator<Result> {
  let running: string | undefined;
  for (const line of lines) {
    if (line.includes(ALWAYS_PASSING)) yield passed(ALWAYS_PASSING);
    if (line.includes(DOTS)) running = before(line, DOTS);
    const isRunInto = line.startsWith(`${MIGRATION}test_no_migrations`) && PASS.test(line);
    yield* statedResults(isRunInto ? line.slice(MIGRATION.length) : line);
    if (running !== undefined && line.startsWith('ok')) yield passed(running);
  }
}

function* statedResults(line: string): Generator<Result> {
  const pass = PASS.exec(line);
  if (pass) yield passed(line.slice(0, pass.index));
  if (line.includes(`${DOTS}skipped`)) yield { name: before(line, `${DOTS}skipped`), status: 'SKIPPED' };
  for (const [word, status] of FAILURES) {
    if (line.endsWith(DOTS + word)) yield { name: before(line, DOTS + word), status };
    const heading = line.startsWith(`${word}:`) && words(line, 2)[1];
    if (heading) yield { name: heading, status };
  }
}

/** One pass over the openings and the closings. A single pattern for both would take quadratic time. */
function* passesDespite({ opening, closing, manyLines }: Interruption, log: string): Generator<Result> {
  const closings = closingsOf(closing, log);
  let end = closings.next().value;
  let resumeAt = 0;
  const openings = new RegExp(String.raw`(?=(${SPACE}\.\.\.${SPACE}${opening}))`, 'g');
  for (const { index, 1: opened = '' } of log.matchAll(openings)) {
    const from = index + opened.length;
    while (end && end.index < from) end = closings.next().value;
    if (!end) return;
    if (index < resumeAt || (!manyLines && from < end.lineStart)) continue;
    yield passed(log.slice(lineStart(log, index), index));
    resumeAt = end.nextLine;
  }
}

interface Closing {
  readonly index: number;
  readonly lineStart: number;
  /** Where the line after the `ok` starts. */
  readonly nextLine: number;
}

function* closingsOf(closing: string, log: string): Generator<Closing, undefined> {
  for (const { index, 0: ok } of log.matchAll(/\nok(?=\n|$)/g)) {
    if (!log.endsWith(closing, index)) continue;
    yield {
      index: index - closing.length,
      lineStart: lineStart(log, index),
      nextLine: index + ok.length + 1,
    };
  }
}

function lineStart(log: string, index: number): number {
  return index === 0 ? 0 : log.lastIndexOf('\n', index - 1) + 1;
}

function passed(name: string): Result {
  return { name, status: 'PASSED' };
}
