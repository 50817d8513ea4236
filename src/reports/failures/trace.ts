import type { Failure } from '../report';
import { plainLines } from '../text';
import { isJavaTrace, javaFailure } from './java';
import { pythonFailure } from './python';

/** Reads a trace from a report that any language's runner may have written. Other text is kept as it is. */
export function traceFailure(text: string): Failure {
  const lines = plainLines(text);
  const python = pythonFailure(lines);
  return python.frames.length === 0 && isJavaTrace(lines) ? javaFailure(lines) : python;
}
