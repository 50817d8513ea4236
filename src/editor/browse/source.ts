import { basename, isAbsolute } from 'node:path';

/** Where tasks are: an absolute path, a Hub dataset, or `sample`. Stored as it is. */
export interface Source {
  readonly source: string;
  readonly split?: string;
}

export const SAMPLE: Source = { source: 'sample' };

export function isLocal({ source }: Source): boolean {
  return isAbsolute(source) || source === SAMPLE.source;
}

export function sourceKey({ source, split }: Source): string {
  return JSON.stringify([source, split]);
}

/** Such as `tasks.jsonl` or `FeatureBench (lite)`. */
export function sourceLabel({ source, split }: Source): string {
  return `${basename(source) || source}${split ? ` (${split})` : ''}`;
}

export function sourceIcon(source: Source): string {
  return isLocal(source) ? 'database' : 'cloud';
}

const SWE_BENCH_ID = /__.+-\d+$/;

const WELL_KNOWN = [
  { name: 'SWE-bench/SWE-bench_Verified', ids: SWE_BENCH_ID },
  { name: 'SWE-bench/SWE-bench_Lite', ids: SWE_BENCH_ID },
  { name: 'SWE-bench/SWE-bench', ids: SWE_BENCH_ID },
  { name: 'SWE-bench/SWE-bench_Multilingual', ids: SWE_BENCH_ID },
  { name: 'SWE-bench/SWE-bench_Multimodal', ids: SWE_BENCH_ID },
  { name: 'LiberCoders/FeatureBench', ids: /\.lv\d$/ },
];

/** The well-known Hub datasets, or those of them whose ids look like this one. */
export function hubDatasets(taskId?: string): string[] {
  return WELL_KNOWN.filter(({ ids }) => taskId === undefined || ids.test(taskId)).map(({ name }) => name);
}
