import { basename, join } from 'node:path';

/** The bundled sample task. */
export function sampleFolder(): string {
  // This code runs from src/datasets in tests, and from the bundles in dist everywhere else.
  const root = basename(__dirname) === 'datasets' ? join(__dirname, '..', '..') : join(__dirname, '..');
  return join(root, 'media', 'sample', 'task');
}
