import type { Comparison, Failure, PrintedFrame } from '../report';
import { matchLine } from '../text';

const TRACE_LINE = /^\s+at \S/;
const FRAME = /^\s+at (?:async )?(?:([^(]+) \()?(?:file:\/\/)?(.+?):(\d+):\d+\)?(?: \{)?$/;
const RUNNER = /^(?:node:|internal\/)|node_modules\/(?:@?jest[\w-]*|expect|mocha|chai)\//;
const EXCERPT = /^[ >]*\d* \|(?: |$)/;
const DIFF_HEAD = /^(?:[-+] (?:Expected|Received|Snapshot)\b|\+ actual - expected)/;

/** Reads an error's text and stack, as Node and Jest print them, with their common indent removed. */
export function javascriptFailure(lines: readonly string[]): Failure {
  const end = lines.findIndex((line) => TRACE_LINE.test(line));
  const told = lines.slice(0, end < 0 ? undefined : end).filter((line) => !matchLine(EXCERPT, line));
  const message = told.join('\n').trim();
  return { message, frames: end < 0 ? [] : lines.slice(end).flatMap(frameOf), comparison: compared(message) };
}

function frameOf(text: string): PrintedFrame[] {
  const [, name, path, line] = matchLine(FRAME, text) ?? [];
  if (path === undefined || RUNNER.test(path)) return [];
  return [{ path, line: Number(line), ...(name && !name.includes('<anonymous>') && { name }) }];
}

function compared(message: string): Comparison | undefined {
  const lines = message.split('\n');
  const head = lines.findLastIndex((line) => DIFF_HEAD.test(line));
  if (head >= 0) return sidesOf(lines.slice(head + 1));

  const [expected, actual] = ['Expected: ', 'Received: '].map((label) =>
    lines.find((line) => line.startsWith(label))?.slice(label.length),
  );
  if (expected !== undefined && actual !== undefined) {
    // Other matchers print a bound or a pattern under the same label.
    return /\)\.to(?:Be|Equal|StrictEqual)\(/.test(lines[0] ?? '') ? { expected, actual } : undefined;
  }
  const isNode = /strictly (?:deep-)?equal:$/.test(lines[0] ?? '');
  const sides = isNode ? lines[2]?.split(' !== ') : chaiSides(lines[0]);
  return sides?.length === 2 ? { actual: sides[0] ?? '', expected: sides[1] ?? '' } : undefined;
}

/** Chai cuts long values short, which makes them useless in a diff. */
function chaiSides(line: string | undefined): string[] | undefined {
  const values = matchLine(/(?:^|: )expected (.+)$/, line)?.[1];
  return values && !/…|\.\.\.|(?:Array|Object) ?\(/.test(values)
    ? values.split(/ to (?:deeply )?equal /)
    : undefined;
}

/** Both Jest and Node mark what was expected with a minus. A diff that leaves lines out gives no values. */
function sidesOf(diff: readonly string[]): Comparison | undefined {
  if (diff.some((line) => /^(?:@@ |\.\.\.)/.test(line))) return undefined;
  const without = (mark: string): string =>
    diff
      .filter((line) => !line.startsWith(mark) && !/^ *\^$/.test(line))
      .map((line) => line.slice(2))
      .join('\n')
      .trim();
  return { expected: without('+'), actual: without('-') };
}
