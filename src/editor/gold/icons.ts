import type { Status } from '../../model/review';

/** Shapes differ as well as colours, and match the Explorer's badges. */
export function statusIcon(status: Status): string {
  if (status === 'modified') return 'check';
  return status === 'extra' ? 'add' : 'circle-large-outline';
}
