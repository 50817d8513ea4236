import { reversePatch } from '../../patch/reverse';
import type { Gold } from '../benchmark';
import { requiredInterfaces } from './interfaces';
import type { FeatureTask } from './task';

export function goldOf({ spec, statement }: FeatureTask): Exclude<Gold, { kind: 'script' }> {
  if (spec.level === 1) {
    return { kind: 'patch', patch: reversePatch(Buffer.from(spec.maskPatch), { without: spec.failToPass }) };
  }
  return {
    kind: 'none',
    reason: 'A Level 2 task is written from scratch, so it has no gold patch.',
    interfaces: requiredInterfaces(statement),
  };
}
