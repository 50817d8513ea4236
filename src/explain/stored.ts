import type { Attempt } from '../attempt/attempt';
import { readJson, writeJson } from '../attempt/json-file';
import { patchDigest } from '../scoring/score';
import type { Explained, Explanation } from './explanation';

export const EXPLANATION_FILE = 'explanation.json';
const VERSION = 1;

export function storeExplanation(attempt: Attempt, explained: Explained): Promise<void> {
  return writeJson(attempt.file(EXPLANATION_FILE), { version: VERSION, ...explained });
}

/** It can be worked out again, so one that is damaged or of another version counts as none. */
export async function lastExplanation(attempt: Attempt): Promise<Explained | undefined> {
  const file = attempt.file(EXPLANATION_FILE);
  const stored = await readJson<Explained & { version: number }>(file).catch(() => undefined);
  if (stored?.version !== VERSION || !stored.explanation) return undefined;
  const { explanation, fixed, sources } = stored;
  return { explanation, fixed, sources };
}

/** Whether an explanation is of this very patch. */
export function explains({ patchSha256 }: Explanation, patch: Buffer): boolean {
  return patchSha256 === patchDigest(patch);
}
