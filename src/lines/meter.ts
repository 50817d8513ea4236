import type { Job, Warning } from '../model/job';
import type { FileLines } from '../model/line-coverage';
import type { QuickResult } from '../model/quick';
import type { Invoked, Order } from '../quick/invoke';
import type { WarmContainer } from '../quick/warm-container';

export interface Scope {
  /** The files to measure, relative to the repository. Those that cannot be measured are left out of the result. */
  readonly paths: readonly string[];
  /** The store's, where tools are kept. */
  readonly cacheFolder: string;
}

export interface Metered extends Invoked {
  /** What the figures come from, such as `coverage.py`. Undefined if the tests did not get far enough to give any. */
  readonly tool?: string;
  readonly warnings: readonly Warning[];
  /** It takes the results, since only they have the task's ids. */
  linesOf(tests: readonly QuickResult[]): FileLines[];
}

/** Runs tests as `invoke` does, and sees which lines they execute. */
export type Meter = (warm: WarmContainer, order: Order, scope: Scope, job: Job) => Promise<Metered>;
