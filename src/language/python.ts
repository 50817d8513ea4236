import type { Platform } from '../tools/platform';

/** The versions of Python 3 that the pinned ty accepts. */
const [OLDEST_MINOR, NEWEST_MINOR] = [7, 15];

/**
 * Benchmark repositories were mostly written for no type checker, and ty's defaults find thousands of errors in
 * code that works. These rules are the ones that seldom speak unless an edit has broken something.
 */
const RULES = {
  all: 'ignore',
  'unresolved-reference': 'error',
  'import-not-found': 'warn',
  'missing-module-member': 'warn',
  'missing-argument': 'warn',
  'unknown-argument': 'warn',
  'too-many-positional-arguments': 'warn',
};

export function tySettings({ python }: Platform): Record<string, unknown> {
  if (!python) return { ty: { configuration: { rules: RULES } } };
  const isPython2 = python.major < 3;
  const minor = isPython2 ? OLDEST_MINOR : Math.min(Math.max(python.minor, OLDEST_MINOR), NEWEST_MINOR);
  return {
    ty: {
      // ty would otherwise assume the oldest version that the project supports, not the one that runs its tests.
      configuration: {
        environment: { python: python.executable, 'python-version': `3.${minor}` },
        rules: RULES,
      },
      ...(isPython2 && { diagnosticMode: 'off' }),
    },
  };
}
