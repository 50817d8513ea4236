import { setImmediate as breathe } from 'node:timers/promises';
import type { Log } from '../model/score';
import { readCargo } from './formats/cargo';
import { readCompileErrors } from './formats/compilers';
import { failedBuild, lastComplaint } from './formats/failed-steps';
import { readGo } from './formats/go';
import { readJest } from './formats/jest';
import { readCtrf, readPytestJson } from './formats/json';
import { readJunitXml } from './formats/junit-xml';
import { readMocha } from './formats/mocha';
import { readPytestConsole } from './formats/pytest-console';
import { readPythonCrash } from './formats/python-crash';
import { readStop } from './formats/stop';
import { readSympy } from './formats/sympy';
import { readTally } from './formats/tally';
import { readUnittest } from './formats/unittest';
import type { Failure, Report, Stop } from './report';
import { stagesOf, targetsOf } from './stages';
import { plainLines } from './text';

/** Those that list tests most reliably come first. */
export const FORMATS = [
  'stop',
  'ctrf',
  'junit',
  'pytestJson',
  'pytest',
  'unittest',
  'sympy',
  'cargo',
  'go',
  'jest',
  'mocha',
  'crash',
  'compiler',
] as const;

type Reports = Partial<Record<(typeof FORMATS)[number], Report>>;

/** All that one log says. */
export interface Reading {
  readonly reports: Reports;
  readonly stop?: Stop;
  /** How many tests passed, by the runner's own count. */
  readonly passed?: number;
  /** A build or install step that failed before the tests, or in place of them. */
  readonly failedBuild?: Failure;
  /** The test command's last complaint, where no runner's output follows it. */
  readonly complaint?: string;
  /** What the test command was asked to run. */
  readonly targets?: readonly string[];
}

/** A score asks about the same logs up to three times: for its tests, their failures, and the cause. */
const readings = new WeakMap<Log, Reading>();

/** Goes by content, since names mislead: one benchmark keeps cargo's console output in `.json` files. */
export function readLog(log: Log): Reading {
  const reading =
    readings.get(log) ?? readDocument(log.text.trimStart()) ?? readConsole(plainLines(log.text));
  readings.set(log, reading);
  return reading;
}

/** Lets other work run between two logs. */
export async function readLogs(logs: readonly Log[]): Promise<Reading[]> {
  const read: Reading[] = [];
  for (const log of logs) {
    read.push(readLog(log));
    await breathe();
  }
  return read;
}

/** Console output alone has what a test printed, so it comes first, and wins where two logs know equally much. */
export function reportsOf(read: readonly Reading[]): Report[] {
  return FORMATS.toReversed().flatMap((format) => read.flatMap(({ reports }) => reports[format] ?? []));
}

function readDocument(text: string): Reading | undefined {
  try {
    if (/^<(?:\?xml|testsuite)/.test(text)) return { reports: { junit: readJunitXml(text) } };
    if (!text.startsWith('{')) return undefined;
    const json: unknown = JSON.parse(text);
    return { reports: { ctrf: readCtrf(json), pytestJson: readPytestJson(json) } };
  } catch {
    // It was cut short, or it is console output that only begins like a document.
    return undefined;
  }
}

/** One script may run several runners into the same log. */
function readConsole(all: readonly string[]): Reading {
  const stages = stagesOf(all);
  const { setUp, tests, output } = stages;
  // The marks go to stderr, so they follow the results in a log whose two streams were saved one after the other.
  const lines = readTally(setUp) && !readTally(tests) ? all : tests;
  const reports = {
    pytest: readPytestConsole(lines),
    unittest: readUnittest(lines),
    sympy: readSympy(lines),
    cargo: readCargo(lines),
    go: readGo(lines),
    jest: readJest(lines),
    mocha: readMocha(lines),
    compiler: readCompileErrors(lines),
  };
  const isSilent = Object.values(reports).every(
    ({ cases, breakages }) => cases.length + breakages.length === 0,
  );
  const tally = readTally(lines);
  const stop = readStop(lines, tally);
  const hasStopped = stop !== undefined && stop.when !== 'earlier';
  return {
    reports: {
      ...reports,
      crash: isSilent && !hasStopped ? readPythonCrash(lines) : undefined,
      stop: stop && { cases: [], breakages: [{ kind: 'stop', fatal: true, failure: stop.failure }] },
    },
    stop,
    passed: tally?.passed,
    failedBuild: buildFailure(setUp) ?? (isSilent && !tally ? buildFailure(lines) : undefined),
    complaint: isSilent ? lastComplaint(output) : undefined,
    targets: targetsOf(stages),
  };
}

/** A compiler's error counts only in a step that failed, since builds compile faulty probes on purpose. */
function buildFailure(lines: readonly string[]): Failure | undefined {
  const message = failedBuild(lines);
  if (message === undefined) return undefined;
  return readCompileErrors(lines).breakages[0]?.failure ?? { message, frames: [] };
}
