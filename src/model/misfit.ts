/** A part of a patch that does not apply. */
export interface Misfit {
  /** Empty when the patch is too broken to name a file. */
  readonly path: string;
  /** A sentence that names the cause. */
  readonly reason: string;
  /** Its header, such as `@@ -12,7 +12,8 @@`. Absent when the fault is not in one hunk. */
  readonly hunk?: string;
  /** Where `actual` starts in the file, from 1. */
  readonly line?: number;
  /** The lines that the patch expects to find. */
  readonly expected?: string;
  /** The lines of the file that come closest. */
  readonly actual?: string;
  /** What the patch would make of `expected`. */
  readonly wanted?: string;
}
