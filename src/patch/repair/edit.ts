import { append } from '../../model/multimap';
import { oldLines, withoutEnd } from './compare';
import type { DraftHunk } from './hunk';

export interface Edited {
  readonly lines: readonly string[];
  /** For each position in the old file, that in the new. */
  readonly positions: readonly number[];
}

const [READ, CHANGED] = [1, 2];

/** Hunks laid over a file. Positions are those of the file as it was, so their order does not matter. */
export class Edit {
  /** Even entries are the gaps between lines, and odd ones the lines. */
  private readonly claims: Uint8Array;
  private readonly additions = new Map<number, string[]>();

  constructor(private readonly lines: readonly string[]) {
    this.claims = new Uint8Array(2 * lines.length + 1);
  }

  /** What a hunk at `start` has in common with those that are already in. */
  overlap(hunk: DraftHunk, start: number): 'context' | 'changes' | undefined {
    const from = 2 * start + (hunk.lines[0]?.sign === '+' ? 0 : 1);
    const to = 2 * (start + oldLines(hunk).length) + (hunk.lines.at(-1)?.sign === '+' ? 1 : 0);
    const claims = this.claims.subarray(Math.max(0, from), to);
    return claims.includes(CHANGED) ? 'changes' : claims.includes(READ) ? 'context' : undefined;
  }

  add({ lines }: DraftHunk, start: number, lineEnd: string | undefined): void {
    let place = start;
    for (const { sign, text } of lines) {
      if (sign === '+') {
        append(this.additions, place, lineEnd && text.endsWith('\n') ? withoutEnd(text) + lineEnd : text);
        this.claims[2 * place] = CHANGED;
      } else {
        this.claims[2 * place++ + 1] = sign === '-' ? CHANGED : READ;
      }
    }
  }

  result(): Edited {
    const lines: string[] = [];
    const positions: number[] = [];
    const push = (line: string): void => {
      // A line that was last may lack its end.
      if (lines.at(-1)?.endsWith('\n') === false)
        lines.push(lines.pop() + (line.endsWith('\r\n') ? '\r\n' : '\n'));
      lines.push(line);
    };
    for (let place = 0; place <= this.lines.length; place++) {
      this.additions.get(place)?.forEach(push);
      positions.push(lines.length);
      const line = this.lines[place];
      if (line !== undefined && this.claims[2 * place + 1] !== CHANGED) push(line);
    }
    return { lines, positions };
  }
}
