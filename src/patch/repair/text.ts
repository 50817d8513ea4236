import { append } from '../../model/multimap';
import type { Pause } from '../pause';

const LINES_PER_PAUSE = 5000;
/** A line that a file has more often says little of where a hunk goes, and would make the search quadratic. */
const MAX_OCCURRENCES = 100;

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
      append(index, gist(line), place);
      if (place % LINES_PER_PAUSE === 0) await this.pause();
    }
    return index;
  }
}
