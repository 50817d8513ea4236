import { readFile, rm } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import type { Misfit } from '../model/misfit';
import type { Attempt } from './attempt';
import { readJson, writeJson } from './json-file';

/** What became of the patch that an attempt was opened with, when it did not apply as given. */
export type PatchFit =
  | {
      /** None of it is applied. */
      readonly state: 'held';
      readonly misfits: readonly Misfit[];
      /** Faults of form, such as CRLF line ends. */
      readonly faults: readonly string[];
      readonly canRepair: boolean;
    }
  | {
      readonly state: 'repaired';
      /** The parts that are still left out. */
      readonly misfits: readonly Misfit[];
      readonly repairs: readonly string[];
    };

export const PATCH_FIT_FILE = 'fit.json';

export function keepGivenPatch(attempt: Attempt, patch: Buffer): Promise<void> {
  return writeFileAtomic(attempt.file('given.patch'), patch);
}

export function readGivenPatch(attempt: Attempt): Promise<Buffer> {
  return readFile(attempt.file('given.patch'));
}

export function readPatchFit(attempt: Attempt): Promise<PatchFit | undefined> {
  return readJson(attempt.file(PATCH_FIT_FILE));
}

export function writePatchFit(attempt: Attempt, fit: PatchFit): Promise<void> {
  return writeJson(attempt.file(PATCH_FIT_FILE), fit);
}

export function forgetPatchFit(attempt: Attempt): Promise<void> {
  return rm(attempt.file(PATCH_FIT_FILE), { force: true });
}
