import { BenchError } from '../model/errors';
import type { Changes, Files } from '../model/file';
import type { Misfit } from '../model/misfit';
import { type ApplyOptions, applyPatch } from './apply';
import { touchedPaths } from './parse';

export interface Fit {
  readonly changes: Changes;
  readonly repairs: readonly string[];
  readonly misfits: readonly Misfit[];
}

export function pathsNeeded(patch: Buffer): string[] {
  return touchedPaths(patch).filter((path) => !/^\/|(^|\/)\.\.(\/|$)/.test(path));
}

export async function fitPatch(patch: Buffer, base: Files, options: ApplyOptions = {}): Promise<Fit> {
  try {
    return { changes: await applyPatch(patch, base, options), repairs: [], misfits: [] };
  } catch (error) {
    if (!(error instanceof BenchError) || error.code !== 'patch-failed') throw error;
    return { changes: new Map(), repairs: [], misfits: error.details.map((reason) => ({ path: '', reason })) };
  }
}
