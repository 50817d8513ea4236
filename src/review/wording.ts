import type { FileReview, Rates, Status } from '../model/review';
import type { MarkedFile } from './review';

/** A patch that resolves has missed nothing: where it differs from gold, it is a different fix. */
export function statusLabel(status: Status, resolved: boolean): string {
  return resolved && isMiss(status) ? 'different fix' : status;
}

export function isMiss(status: Status): boolean {
  return status !== 'modified' && status !== 'extra';
}

export function hasMiss({ status, hunks }: MarkedFile): boolean {
  return isMiss(status) || hunks.some((hunk) => isMiss(hunk.status));
}

/** How many of gold's files or functions the attempt changed too, such as `3/4`. */
export function coveredLabel(items: readonly FileReview[]): string {
  const gold = items.filter(({ status }) => status !== 'extra');
  return `${gold.filter(({ status }) => status === 'modified').length}/${gold.length}`;
}

function percent(rate: number | null): string {
  return rate === null ? 'n/a' : `${Math.round(rate * 100)}%`;
}

export function ratesLabel({ recall, precision }: Rates): string {
  return `recall ${percent(recall)}, precision ${percent(precision)}`;
}
