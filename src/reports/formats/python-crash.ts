import { pythonFailure } from '../failures/python';
import { EMPTY_REPORT, type Failure, type Report } from '../report';
import { isTrace } from '../stages';

const TRACEBACK = 'Traceback (most recent call last):';
const IMPORT_ERROR = /^(?:ImportError|ModuleNotFoundError|SyntaxError|IndentationError|TabError)\b/;
const MESSAGE_LINES = 20;

/** For a log with no results: the runner itself died, typically while importing the code under test. */
export function readPythonCrash(lines: readonly string[]): Report {
  const failure = lastTraceback(lines)?.failure;
  if (!failure) return EMPTY_REPORT;
  // The outermost frame is always the body of a module: the script that was started.
  const inImport = failure.frames.slice(0, -1).some(({ name, path }) => isImported(name, path));
  const kind = inImport || IMPORT_ERROR.test(failure.message) ? 'import' : 'runner';
  return { cases: [], breakages: [{ kind, fatal: true, failure }] };
}

export function lastTraceback(lines: readonly string[]): { failure: Failure; index: number } | undefined {
  const start = lines.findLastIndex((line) => line.endsWith(TRACEBACK) && !line.startsWith(' '));
  const exception = lines.findIndex((line, index) => index > start && /^\S/.test(line));
  if (start < 0 || exception < 0) return undefined;
  // Nothing tells a message's later lines from the output of the next command, unless a colon announces them.
  const following = lines[exception]?.endsWith(':')
    ? lines.slice(exception + 1, exception + MESSAGE_LINES)
    : [];
  const end = following.findIndex(isTrace);
  const printed = [...lines.slice(start, exception + 1), ...(end < 0 ? following : following.slice(0, end))];
  return { failure: pythonFailure(printed), index: start };
}

function isImported(name: string | undefined, path: string): boolean {
  return name === '<module>' && !path.endsWith('/__main__.py');
}
