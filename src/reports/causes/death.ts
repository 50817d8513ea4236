import { posix } from 'node:path';
import type { SourceLine } from '../../model/score';
import type { Stop } from '../report';
import { isSameTest } from '../test-id';
import type { Evidence } from './evidence';
import { type Cause, ownLine, shortNames } from './wording';

const MEMORY_ERROR = /^(?:[\w.]*MemoryError|java\.lang\.OutOfMemoryError)\b/;

export function isMemoryError(message: string): boolean {
  return MEMORY_ERROR.test(message);
}

/** A run that was ended by the clock, the kernel or a crash. */
export function deathCauses(evidence: Evidence): Cause[] {
  const { verdict, outOfMemory } = evidence;
  const stop = stopOf(evidence);
  const isLate = verdict.outcome === 'timeout' || stop?.kind === 'timeout';
  // Where the time limit cut a log short, a traceback near its end was only logged.
  const frames = stop && (!isLate || stop.kind === 'timeout') ? stop.failure.frames : [];
  const test = stop && runningTest(stop, frames);
  const place = test ?? stop?.running?.file;
  const during = place
    ? ` in ${shortNames([place])}`
    : stop?.when === 'at-exit'
      ? ' after its last test'
      : '';
  const location = ownLine(frames, evidence.root) ?? definitionOf(test, evidence);
  const cause = (code: Cause['code'], event: string, error?: string): Cause => ({
    code,
    event,
    error,
    location,
  });

  const isTold = verdict.warnings.some(
    ({ code, message }) => code === 'timeout' && message.includes(place ?? ''),
  );
  const late = isLate && !isTold ? [cause('timeout', `The test run reached its time limit${during}`)] : [];
  if (outOfMemory) {
    return [
      cause('out-of-memory', `The container ran out of memory${during}, and a process was killed`),
      ...late,
    ];
  }
  if (isLate || !stop) return late;

  const { kind, failure } = stop;
  if (kind === 'memory' || isMemoryError(failure.message)) {
    return [cause('out-of-memory', `The test run ran out of memory${during}`, failure.message)];
  }
  if (kind === 'killed') {
    return [cause('out-of-memory', `The test run was killed${during}, most likely for lack of memory`)];
  }
  if (kind === 'crash') return [cause('crash', `The test run crashed${during}`, failure.message)];
  return [cause('crash', `The test run broke off${during}, and printed no reason`)];
}

/** A death that the runner outlived may have been a test's own subprocess, unless results are missing. */
function stopOf({ readings, breakages }: Evidence): Stop | undefined {
  const stops = readings.flatMap(({ stop }) => stop ?? []);
  const explains = ({ failure }: Stop): boolean => breakages.some((each) => each.failure === failure);
  return (
    stops.find(({ when, running }) => when === 'midway' && running) ??
    stops.find(({ when }) => when === 'at-exit') ??
    stops.find(explains)
  );
}

/** Where the runner's progress names no test, the stack may. */
function runningTest({ running }: Stop, frames: Stop['failure']['frames']): string | undefined {
  const isInFile = (path: string): boolean =>
    running?.file ? path.endsWith(running.file) : /^test|_test\.py$/.test(posix.basename(path));
  return (
    running?.test ?? frames.findLast(({ path, name }) => name?.startsWith('test') && isInFile(path))?.name
  );
}

function definitionOf(test: string | undefined, { verdict }: Evidence): SourceLine | undefined {
  return test === undefined ? undefined : verdict.tests.find(({ id }) => isSameTest(id, test))?.location;
}
