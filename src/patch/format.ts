import type { Warning } from '../model/job';

export function formatWarnings(patch: Buffer): Warning[] {
  return patch.length > 0 && patch.at(-1) !== 10
    ? [{ code: 'patch-no-final-newline', message: 'The patch does not end with a newline.' }]
    : [];
}
