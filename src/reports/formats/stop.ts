import { pythonFailure } from '../failures/python';
import type { PrintedFrame, Running, Stop } from '../report';
import { matchLine } from '../text';
import { runningInCargo } from './cargo';
import { runningInPytest } from './pytest-sessions';
import { lastTraceback } from './python-crash';
import { findSign, type Sign } from './signs';
import { runningInSympy } from './sympy';
import type { Tally } from './tally';
import { runningInUnittest } from './unittest';

const DUMP = /^(?:Current thread 0x\w+ |Stack )\(most recent call first\):$/;
const DUMPED_FRAME = /^ {2}File "([^"]+)", line (\d+) in (.+)$/;

/** How the run died, if it did. */
export function readStop(lines: readonly string[], tally: Tally | undefined): Stop | undefined {
  const tail = tally ? lines.slice(tally.index + 1) : lines;
  const sign = findSign(tail);
  const running = runningIn(sign ? tail.slice(0, sign.index + 1) : tail);
  if (sign) return { ...signed(sign, tail), when: running || !tally ? 'midway' : 'at-exit', running };
  if (running) return { ...unsigned(tail), when: 'midway', running };

  const earlier = tally && findSign(lines);
  return earlier && { ...signed(earlier, lines), when: 'earlier' };
}

function runningIn(lines: readonly string[]): Running | undefined {
  return runningInPytest(lines) ?? runningInSympy(lines) ?? runningInCargo(lines) ?? runningInUnittest(lines);
}

function signed({ kind, message, index }: Sign, lines: readonly string[]): Pick<Stop, 'kind' | 'failure'> {
  const rest = lines.slice(index + 1);
  const frames = kind === 'timeout' ? mainThread(rest) : currentThread(rest);
  return { kind, failure: { message, frames } };
}

/** A traceback after which more tests ran was only logged. */
function unsigned(lines: readonly string[]): Pick<Stop, 'kind' | 'failure'> {
  const traceback = lastTraceback(lines);
  return traceback && !runningInUnittest(lines.slice(traceback.index + 1))
    ? { kind: 'crash', failure: traceback.failure }
    : {
        kind: 'silence',
        failure: { message: 'The test runner stopped before it had finished.', frames: [] },
      };
}

/** pytest-timeout's thread method prints every thread's stack. */
function mainThread(lines: readonly string[]): readonly PrintedFrame[] {
  const main = lines.findIndex((line) => line.includes(' Stack of MainThread '));
  return main < 0 ? [] : pythonFailure(lines.slice(main + 1)).frames;
}

/** What Python's `faulthandler` prints, innermost frame first. */
function currentThread(lines: readonly string[]): PrintedFrame[] {
  const start = lines.findIndex((line) => matchLine(DUMP, line));
  const end = lines.findIndex((line, index) => index > start && !line.startsWith('  '));
  return lines.slice(start + 1, start < 0 ? 0 : end < 0 ? undefined : end).flatMap((text) => {
    const [, path, line, name] = matchLine(DUMPED_FRAME, text) ?? [];
    return path ? [{ path, line: Number(line), name }] : [];
  });
}
