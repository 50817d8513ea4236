import { linesOf, strip, words } from './python-text';
import type { Reading, Result } from './result';

const ENDINGS = [
  [' ok', 'PASSED'],
  [' F', 'FAILED'],
  [' E', 'ERROR'],
] as const;

/** Reads what `bin/test --verbose` prints. A test is known by its function's name alone. */
export function sympy(log: string): Reading {
  const lines = linesOf(log);
  return { results: [...lines.flatMap(failureHeading), ...lines.map(strip).flatMap(progressResult)] };
}

/** Meant for `___ a/test_b.py:test_c ___`, but any line will do that has `.py:` between two spaces. */
function failureHeading(line: string): Result[] {
  const name = line.slice(line.indexOf(' ') + 1, Math.max(line.lastIndexOf(' '), 0));
  return name.includes('.py:') ? [{ name, status: 'FAILED' }] : [];
}

function progressResult(line: string): Result[] {
  const status = line.startsWith('test_') && ENDINGS.find(([ending]) => line.endsWith(ending))?.[1];
  return status ? words(line, 1).map((name) => ({ name, status })) : [];
}
