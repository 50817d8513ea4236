import type { Comparison, Failure, PrintedFrame } from '../report';
import { matchLine, paragraphs } from '../text';

const FRAME = /^\s+at (?:[^\s(]*\/)?([\w.$]+)\.([^.(]+)\((\w+\.\w+):(\d+)\)/;
const TRACE_LINE = /^\s+(?:at \S+\(.*\)|\.\.\. \d+ (?:more|common frames omitted))/;
const CAUSE = 'Caused by: ';
const RUNNER = /^(?:java|jdk|sun|junit|org\.(?:junit|opentest4j|assertj|gradle|apache\.maven\.surefire))\./;
const ASSERTION_CLASS =
  /^(?:java\.lang\.AssertionError|org\.opentest4j\.AssertionFailedError|org\.junit\.ComparisonFailure):\s*(?=\S)/;

export function isJavaTrace(lines: readonly string[]): boolean {
  return lines.some((line) => matchLine(FRAME, line));
}

/** Reads what `Throwable.printStackTrace` writes. */
export function javaFailure(lines: readonly string[]): Failure {
  const chain: string[][] = [[]];
  for (const line of lines) {
    if (line.startsWith(CAUSE)) chain.push([]);
    chain.at(-1)?.push(line);
  }
  const [thrown = { text: '', frames: [] }, ...causes] = chain.map((part) => {
    const end = part.findIndex((line) => matchLine(TRACE_LINE, line));
    const suppressed = part.findIndex((line) => /^\s+Suppressed: /.test(line));
    const text = part.slice(0, end < 0 ? undefined : end).join('\n');
    return {
      text: text.trim(),
      frames: part.slice(0, suppressed < 0 ? undefined : suppressed).flatMap(frameOf),
    };
  });
  const described = causes.map(({ text, frames: [origin] }) =>
    origin ? `${text}\n  at ${origin.path}:${origin.line}` : text,
  );
  return {
    message: paragraphs(thrown.text.replace(ASSERTION_CLASS, ''), described.join('\n')),
    frames: thrown.frames,
    comparison: compared(thrown.text),
  };
}

function frameOf(line: string): PrintedFrame[] {
  const [, className, method, file = '', number] = matchLine(FRAME, line) ?? [];
  if (className === undefined || RUNNER.test(className)) return [];
  const folders = className.split('.');
  const name = `${folders.pop()}.${method}`;
  return [{ path: [...folders, file].join('/'), line: Number(number), name, partial: true }];
}

function compared(text: string): Comparison | undefined {
  // More than two parts mean several assertions, or values that hold these very words.
  const junit = text.split(/> but was: ?</);
  if (junit.length === 2 && text.endsWith('>')) {
    const expected = /expected: ?<(.*)$/s.exec(junit[0] ?? '')?.[1];
    const actual = junit[1]?.slice(0, -1) ?? '';
    if (expected === undefined) return undefined;
    return text.includes('ComparisonFailure') ? withoutMarks(expected, actual) : { expected, actual };
  }
  const assertj = text.split('\n but was: ');
  const expected = /(?:^|\s)expected: (.*)$/s.exec(assertj[0] ?? '')?.[1];
  if (assertj.length !== 2 || expected === undefined) return undefined;
  return { expected: expected.trim(), actual: assertj[1]?.trim() ?? '' };
}

/** JUnit 4 puts square brackets around the part of each string that differs. */
function withoutMarks(expected: string, actual: string): Comparison {
  let head = 0;
  while (head < expected.length && expected[head] === actual[head]) head++;
  let tail = 0;
  while (tail < expected.length && expected.at(-1 - tail) === actual.at(-1 - tail)) tail++;
  if (expected[head - 1] !== '[' || expected.at(-tail) !== ']') return { expected, actual };
  const unmark = (text: string): string =>
    text.slice(0, head - 1) + text.slice(head, -tail) + text.slice(text.length - tail + 1);
  return { expected: unmark(expected), actual: unmark(actual) };
}
