import type { LineRange } from '../model/review';

/** How long a line must be on screen to count as read. */
export const DWELL_MS = 1000;

/** Which lines of one file have been on screen for long enough. It gives each only once. Lines count from 1. */
export class Screen {
  /** When each line that is now shown came into view. */
  private since = new Map<number, number>();
  private due = new Set<number>();
  private taken = new Set<number>();

  /** These lines are shown from now on, and no others. */
  show(ranges: readonly LineRange[], nowMs: number): void {
    this.ripen(nowMs);
    const since = new Map<number, number>();
    for (const { start, end } of ranges)
      for (let line = start; line <= end; line++) since.set(line, this.since.get(line) ?? nowMs);
    this.since = since;
  }

  /** `count` lines now stand where `range` did. */
  edit({ start, end }: LineRange, count: number): void {
    const shift = count - (end - start + 1);
    if (shift === 0 && count === 1) return;
    const moved = (line: number): number[] => (line <= start ? [line] : line > end ? [line + shift] : []);
    this.since = new Map([...this.since].flatMap(([line, at]) => moved(line).map((to) => [to, at] as const)));
    this.due = new Set([...this.due].flatMap(moved));
    this.taken = new Set([...this.taken].flatMap(moved));
    // What is typed or pasted is an edit, and no reading.
    if (start === end) for (let line = start + 1; line < start + count; line++) this.taken.add(line);
  }

  /** The lines that have been read since it was last asked. */
  take(nowMs: number): LineRange[] {
    this.ripen(nowMs);
    const ranges: { start: number; end: number }[] = [];
    for (const line of [...this.due].sort((a, b) => a - b)) {
      const last = ranges.at(-1);
      if (last?.end === line - 1) last.end = line;
      else ranges.push({ start: line, end: line });
      this.taken.add(line);
    }
    this.due.clear();
    return ranges;
  }

  private ripen(nowMs: number): void {
    for (const [line, at] of this.since)
      if (nowMs - at >= DWELL_MS && !this.taken.has(line)) this.due.add(line);
  }
}
