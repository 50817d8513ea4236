import type { Comparison, Failure, PrintedFrame } from '../report';
import { matchLine, paragraphs, printedOutput } from '../text';

const ENTRY = /^( +)([^\s:]+\.go):(\d+):(?: (.*))?$/;
const PANIC = /^(?:panic|fatal error): /;
const PLACE = /^\t(.+\.go):(\d+)(?: \+0x[0-9a-f]+.*)?$/;
const RUNNER = /^(?:testing\.|runtime[./]|reflect\.|panic$|created by )/;
/** It would put the place, which is known, before the reason. */
const TESTIFY_LAYOUT = /^Error Trace:[^]*?\n\tError: +\t|(?<=\n)\t {12}\t/g;
const ACTUAL = /^\s*(?:got|have|actual) *: +(.*)$/i;
const EXPECTED = /^\s*(?:want|wanted|expected) *: +(.*)$/i;
const GOT_THEN_WANT = /(?: =|\bgot:?) (.+?)[,;] (?:want|wanted|expected):? (.+)$/i;
const WANT_THEN_GOT = /\b(?:want|wanted|expected):? (.+?)[,;]? (?:but )?got:? (.+)$/i;
/** The last two patterns backtrack. */
const COMPARED_CHARS = 500;

/** What one call of `t.Log` or `t.Error` printed. */
interface Entry {
  readonly place: PrintedFrame;
  readonly indent: string;
  readonly text: string[];
  readonly start: number;
}

/** Reads what a failed test printed. */
export function goFailure(lines: readonly string[]): Failure | undefined {
  const panic = lines.findIndex((line) => PANIC.test(line));
  if (panic >= 0) return panicked(lines.slice(panic), lines.slice(0, panic));

  // Logs and errors are printed alike. One that compares is an error, and otherwise the last is likeliest to be.
  const entries = entriesIn(lines);
  const error = entries.find(({ text }) => compared(text.join('\n'))) ?? entries.at(-1);
  if (!error) return undefined;
  const message = error.text.join('\n').trim().replace(TESTIFY_LAYOUT, '');
  const others = lines.toSpliced(error.start, error.text.length).map((line) => line.replace(/^ {4}/, ''));
  return {
    message: paragraphs(message, printedOutput(others)),
    frames: [error.place],
    comparison: compared(message),
  };
}

function entriesIn(lines: readonly string[]): Entry[] {
  const entries: Entry[] = [];
  lines.forEach((line, start) => {
    const last = entries.at(-1);
    if (last && last.start + last.text.length === start && line.startsWith(last.indent)) {
      last.text.push(line.slice(last.indent.length));
      return;
    }
    const [, indent, path, number, text = ''] = matchLine(ENTRY, line) ?? [];
    if (path === undefined) return;
    const place = { path, line: Number(number), partial: !path.startsWith('/') };
    entries.push({ place, indent: `${indent}    `, text: [text], start });
  });
  return entries;
}

/** The goroutine that panicked comes first. */
function panicked(dump: readonly string[], before: readonly string[]): Failure {
  const start = dump.findIndex((line) => line.startsWith('goroutine '));
  const end = dump.findIndex((line, index) => index > start && line === '');
  const stack = dump.slice(start + 1, end < 0 ? undefined : end);
  const frames = stack.flatMap((text, index): PrintedFrame[] => {
    const [, path, line] = matchLine(PLACE, text) ?? [];
    const call = stack[index - 1] ?? '';
    const name = call.includes('(') ? call.slice(0, call.lastIndexOf('(')) : call;
    return path && !RUNNER.test(name) ? [{ path, line: Number(line), name: name.split('/').at(-1) }] : [];
  });
  const reason = dump[0]?.replace(/ \[recovered(?:, repanicked)?\]$/, '');
  return { message: paragraphs(reason, printedOutput(before)), frames };
}

/** Go has no assertions, so these are its customs, and testify's. */
function compared(message: string): Comparison | undefined {
  const lines = message.split('\n', 20).filter((line) => line.length < COMPARED_CHARS);
  const groups = (pattern: RegExp): string[] =>
    pattern.exec(lines.find((line) => pattern.test(line)) ?? '')?.slice(1) ?? [];
  const [actual, expected] =
    [[...groups(ACTUAL), ...groups(EXPECTED)], groups(GOT_THEN_WANT), groups(WANT_THEN_GOT).reverse()].find(
      ({ length }) => length === 2,
    ) ?? [];
  return actual === undefined || expected === undefined ? undefined : { actual, expected };
}
