import type { Comparison, Failure, PrintedFrame } from '../report';
import { matchLine, paragraphs, printedOutput } from '../text';

const PANIC = /^thread '.*?'(?: \(\d+\))? panicked at /;
const PANIC_END = /^(?:stack backtrace:|note: run with `RUST_BACKTRACE)/;
const PLACE_FIRST = /^([^'\n]+):(\d+):\d+:(?:\n|$)/;
/** Until Rust 1.73 the message came first, in quotes. */
const PLACE_LAST = /', (\S+):(\d+):\d+$/m;
const NO_PANIC = /^note: test did not panic as expected at (.+):(\d+):\d+$/;
const FUNCTION = /^\s+\d+: (?:\s*0x[0-9a-f]+ - )?(.+)$/;
const PLACE = /^\s+at (.+?):(\d+)(?::\d+)?$/;

/** Reads what a failed test printed. */
export function rustFailure(lines: readonly string[]): Failure {
  const start = lines.findLastIndex((line) => PANIC.test(line));
  if (start < 0) return withoutPanic(lines);

  const end = lines.findIndex((line, index) => index > start && PANIC_END.test(line));
  const panic = lines
    .slice(start, end < 0 ? undefined : end)
    .join('\n')
    .replace(PANIC, '');
  const first = PLACE_FIRST.exec(panic);
  const place = first ?? PLACE_LAST.exec(panic);
  if (!place) return withoutPanic(lines);

  const message = (first ? panic.slice(first[0].length) : panic.slice(1, place.index)).trim();
  const origin = { path: place[1] ?? '', line: Number(place[2]) };
  return {
    message: paragraphs(message, printedOutput(lines.slice(0, start))),
    frames: framesFrom(origin, end < 0 ? [] : lines.slice(end)),
    comparison: compared(message),
  };
}

/** The test returned an error, or should have panicked. */
function withoutPanic(lines: readonly string[]): Failure {
  const printed = lines.join('\n').trim().split('\n');
  const reason = Math.max(
    printed.findLastIndex((line) => /^(?:Error|note): /.test(line)),
    0,
  );
  const [, path, line] = matchLine(NO_PANIC, printed[reason]) ?? [];
  return {
    message: paragraphs(printed.slice(reason).join('\n'), printedOutput(printed.slice(0, reason))),
    frames: path ? [{ path, line: Number(line) }] : [],
  };
}

function framesFrom(origin: PrintedFrame, backtrace: readonly string[]): PrintedFrame[] {
  const frames = backtrace.flatMap((text, index): PrintedFrame[] => {
    const [, path, line] = matchLine(PLACE, text) ?? [];
    const name = matchLine(FUNCTION, backtrace[index - 1])?.[1];
    // A backtrace's paths start at the package, which may lie anywhere in the workspace.
    return path ? [{ path: path.replace(/^\.\//, ''), line: Number(line), name, partial: true }] : [];
  });
  const at = frames.findIndex(({ path, line }) => line === origin.line && origin.path.endsWith(path));
  const callers = frames.slice(at + 1);
  // The harness calls each test through a closure on the line of its name.
  const harness = callers.findLastIndex(
    ({ name }, index) => name === `${frames[at + index]?.name}::{{closure}}`,
  );
  return [{ ...origin, name: frames[at]?.name }, ...(harness < 0 ? callers : callers.slice(0, harness))];
}

function compared(message: string): Comparison | undefined {
  if (!/^assertion (?:`left == right` failed|failed: `\(left == right\)`)/.test(message)) return undefined;
  const quoted = message.startsWith('assertion failed');
  const actual = (quoted ? /^ {2}left: `(.*)`,$/m : /^ {2}left: (.*)$/m).exec(message)?.[1];
  const expected = (quoted ? /^ right: `(.*?)`(?:$|: )/m : /^ right: (.*)$/m).exec(message)?.[1];
  return actual === undefined || expected === undefined ? undefined : { actual, expected };
}
