import { stat } from 'node:fs/promises';
import { readJson, writeJson } from '../attempt/json-file';
import { quietJob } from '../model/job';
import type { Score } from '../model/score';
import { offloaded } from '../threads/offload';

/** That of some 20,000 tests. */
const LARGE_BYTES = 4_000_000;
const RECENT_LIMIT = 3;

/** Several views ask for the latest score, and so does each quick run. Oldest first. */
const recent = new Map<string, Promise<Score | undefined>>();
const { signal: never } = quietJob();

export const readLargeScore = offloaded('read-score', readJson<Score>, { isAlwaysHeavy: true });
export const writeScore = offloaded('write-score', writeJson);

/** Undefined if there is none. */
export async function readScoreFile(path: string): Promise<Score | undefined> {
  const file = await stat(path).catch(() => undefined);
  if (!file || file.size < LARGE_BYTES) return readJson<Score>(path);
  const key = [file.size, file.mtimeMs, path].join(' ');
  const score = recent.get(key) ?? readLargeScore(never, path);
  recent.delete(key);
  recent.set(key, score);
  for (const old of [...recent.keys()].slice(0, -RECENT_LIMIT)) recent.delete(old);
  score.catch(() => recent.delete(key));
  return score;
}

export function writeScoreFile(path: string, score: Score): Promise<void> {
  return writeScore(never, path, score);
}
