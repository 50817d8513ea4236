// How folders are searched for tasks, on disk and on the Hub alike.
import { LAYOUTS } from '../benchmarks/registry';

/** The files that make a folder a task. */
export const MARKERS = LAYOUTS.map(({ marker }) => marker);

/** Enough for `dataset/owner__repo/task` with a folder or two above it, without crawling a home folder. */
export const MAX_DEPTH = 4;

/** Folders that are not searched for tasks. */
export const PASSED_OVER = /^(\.|node_modules$|__MACOSX$)/;

export const byName = new Intl.Collator('en', { numeric: true }).compare;
