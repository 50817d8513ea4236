import { pythonFailure } from '../failures/python';
import { EMPTY_REPORT, type Report } from '../report';

/** For a log with no results: the runner itself died, typically while importing the code under test. */
export function readPythonCrash(lines: readonly string[]): Report {
  const start = lines.lastIndexOf('Traceback (most recent call last):');
  const exception = lines.findIndex((line, index) => index > start && /^\S/.test(line));
  if (start < 0 || exception < 0) return EMPTY_REPORT;
  // Nothing tells a message's later lines from the output of the next command.
  return {
    cases: [],
    breakages: [{ fatal: true, failure: pythonFailure(lines.slice(start, exception + 1)) }],
  };
}
