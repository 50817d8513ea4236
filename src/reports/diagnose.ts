import { posix } from 'node:path';
import type { Log, TestResult } from '../model/score';
import { clip } from '../model/text';
import { CaseIndex } from './case-index';
import { explain, MESSAGE_CHARS } from './explain';
import { homeFileNames, homesOf } from './homes';
import { Locator } from './locate';
import { readLogs, reportsOf } from './logs';
import type { Comparison } from './report';
import { hasTitledTests, ownFrames, SourceFiles } from './source-files';

/** The repository in the scoring container. Each call is slow, so callers batch. */
export interface SourceTree {
  /** Absolute, in the container. */
  readonly root: string;
  /** Paths, relative to the root, of the files with these base names. */
  find(fileNames: readonly string[]): Promise<string[]>;
  /** Takes paths relative to the root, or absolute. Absent files are left out. */
  read(paths: readonly string[]): Promise<Map<string, string>>;
}

interface Diagnosis {
  readonly tests: TestResult[];
  /** The text of the files that locations and frames name. */
  readonly sources: Map<string, string>;
}

const MAX_FILES = 2000;
const FILE_CHARS = 2_000_000;
const SOURCES_CHARS = 30_000_000;
const VALUE_CHARS = 20_000;

/**
 * Adds what the logs and the source say about each test, with one `find` and one `read`. Ids, statuses and
 * order stay as they are. Rejects only when `source` does.
 */
export async function diagnose(
  tests: readonly TestResult[],
  logs: readonly Log[],
  source: SourceTree,
): Promise<Diagnosis> {
  const readings = await readLogs(logs);
  const targets = readings.flatMap((reading) => reading.targets ?? []);
  const index = new CaseIndex(
    reportsOf(readings),
    tests.map(({ id }) => id),
  );
  const explained = tests.map((test) => {
    const { failure, durationMs } = explain(test, index);
    return { test, failure, durationMs, frames: ownFrames(failure?.frames ?? test.stack ?? []) };
  });

  const fileNames = bounded([
    ...tests.flatMap(({ id }) => homeFileNames(index.runnerIdOf(id), targets)),
    ...explained.flatMap(({ frames }) => frames.map(({ path }) => posix.basename(path))),
  ]);
  const files = new SourceFiles(source.root, fileNames.length > 0 ? await source.find(fileNames) : []);
  const placed = explained.map((each) => {
    const traced = each.frames.map(({ path }) => path).filter(hasTitledTests);
    const hints = [...targets, ...traced.map((path) => files.match(path) ?? path)];
    const homes = homesOf(index.runnerIdOf(each.test.id), hints, files);
    return { ...each, homes, stack: files.resolve(each.frames, homes[0]?.path) };
  });

  // Failed tests come first, so that a bound never costs them their files.
  const byNeed = placed.toSorted((a, b) => Number(!a.failure) - Number(!b.failure));
  const paths = bounded(byNeed.flatMap(({ homes, stack }) => [...homes, ...stack].map(({ path }) => path)));
  const texts = withinBounds(paths, paths.length > 0 ? await source.read(paths) : new Map());

  const locator = new Locator(texts);
  const results: TestResult[] = [];
  for (const { test, failure, durationMs, homes, stack } of placed) {
    const found = {
      location: test.location ?? (await locator.locate(homes)),
      durationMs: test.durationMs ?? durationMs,
      message: failure?.message ? clip(failure.message, MESSAGE_CHARS) : undefined,
      stack: stack.length > 0 ? stack : undefined,
      ...worthShowing(failure?.comparison),
    };
    results.push({
      ...test,
      ...Object.fromEntries(Object.entries(found).filter(([, value]) => value !== undefined)),
    });
  }
  const named = new Set(
    results.flatMap(({ location, stack = [] }) => [location?.path, ...stack.map(({ path }) => path)]),
  );
  return { tests: results, sources: new Map([...texts].filter(([path]) => named.has(path))) };
}

/** Two values that print alike, or that would have to be cut, would mislead in a diff. */
function worthShowing(comparison: Comparison | undefined): Comparison | undefined {
  if (!comparison || comparison.expected === comparison.actual) return undefined;
  return Math.max(comparison.expected.length, comparison.actual.length) > VALUE_CHARS
    ? undefined
    : comparison;
}

function bounded(paths: readonly string[]): string[] {
  return [...new Set(paths)].slice(0, MAX_FILES);
}

function withinBounds(paths: readonly string[], texts: ReadonlyMap<string, string>): Map<string, string> {
  const kept = new Map<string, string>();
  let room = SOURCES_CHARS;
  for (const path of paths) {
    const text = texts.get(path);
    if (text === undefined || text.length > Math.min(FILE_CHARS, room)) continue;
    kept.set(path, text);
    room -= text.length;
  }
  return kept;
}
