import { setImmediate } from 'node:timers/promises';

/** Lets other work run, if this has run for a while. */
export type Pause = () => Promise<void>;

const TURN_MS = 20;
const LINES_PER_PAUSE = 5000;
/** A line that a file has more often says little of where a hunk goes, and would make the search quadratic. */
const MAX_OCCURRENCES = 100;

export function pauser(signal: AbortSignal | undefined): Pause {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < TURN_MS) return;
    await setImmediate();
    signal?.throwIfAborted();
    since = performance.now();
  };
}

/** What is left of a line when differences in whitespace are set aside. */
export function gist(line: string): string {
  return line.replace(/[ \t\r\n]+/g, ' ').replace(/^ | $/g, '');
}

/** Each with its end, and one byte per character. */
export function splitLines(content: Buffer | undefined): string[] {
  return content?.toString('latin1').match(/[^\n]+\n?|\n/g) ?? [];
}

export function decodeLines(lines: readonly string[]): string {
  return Buffer.from(lines.join(''), 'latin1').toString();
}

/** The lines of a file, to search in. */
export class Text {
  private index: Map<string, number[]> | undefined;

  constructor(
    readonly lines: readonly string[],
    readonly pause: Pause,
  ) {}

  /** Where `lines` could start, with how many of them then match; the best first. */
  async alignments(lines: readonly string[]): Promise<[start: number, votes: number][]> {
    const votes = new Map<number, number>();
    for (const [offset, line] of lines.entries()) {
      const places = await this.placesOf(line);
      if (places.length > MAX_OCCURRENCES) continue;
      for (const place of places) votes.set(place - offset, (votes.get(place - offset) ?? 0) + 1);
      await this.pause();
    }
    return [...votes].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
  }

  async placesOf(line: string): Promise<readonly number[]> {
    return (this.index ??= await this.buildIndex()).get(gist(line)) ?? [];
  }

  private async buildIndex(): Promise<Map<string, number[]>> {
    const index = new Map<string, number[]>();
    for (const [place, line] of this.lines.entries()) {
      const key = gist(line);
      const places = index.get(key);
      if (places) places.push(place);
      else index.set(key, [place]);
      if (place % LINES_PER_PAUSE === 0) await this.pause();
    }
    return index;
  }
}
