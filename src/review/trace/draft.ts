import { diffRuns, type Run, type Span } from '../diff';
import { commonRuns, keyOf } from './matching';

/** A line, which keeps its identity while edits move it about. */
export interface Line {
  readonly key: string;
  text: string;
  /** Its index in the base. Absent if the solver wrote it. */
  readonly origin?: number;
  /** The first steps that showed or changed it, and that had a search hit on it. */
  readAt?: number;
  seenAt?: number;
  /** Once it is gone, the line that took its place. */
  heir?: Line;
}

export interface Spliced {
  /** What now stands in the span. */
  readonly lines: readonly Line[];
  readonly removed: readonly Line[];
  readonly added: readonly Line[];
}

/** A file as it stood at some step, so far as the steps until then tell. */
export class Draft {
  readonly base: readonly Line[];
  lines: readonly Line[];

  constructor(base: readonly string[]) {
    this.base = base.map((text, origin) => ({ key: keyOf(text), text, origin }));
    this.lines = this.base;
  }

  get keys(): string[] {
    return this.lines.map(({ key }) => key);
  }

  splice(span: Span, texts: readonly string[]): Spliced {
    const { lines, heirs } = this.align(span, texts);
    const old = new Set(this.lines.slice(span.from, span.to));
    for (const [line, heir] of heirs) line.heir = heir;
    lines.forEach((line, index) => (line.text = texts[index] ?? ''));
    this.lines = this.lines.slice(0, span.from).concat(lines, this.lines.slice(span.to));
    return { lines, removed: [...heirs.keys()], added: lines.filter((line) => !old.has(line)) };
  }

  /** The lines that these texts would be in place of a span, and the heirs of those that would go. */
  align(span: Span, texts: readonly string[]): { lines: Line[]; heirs: Map<Line, Line | undefined> } {
    const lines = texts.map((text): Line => ({ key: keyOf(text), text }));
    const old = this.lines.slice(span.from, span.to);
    const runs = adopt(lines, { from: 0, to: lines.length }, old);
    // What an edit removed may come back, by another edit or by Git.
    let floor = originNear(this.lines, span.from - 1, -1) ?? -1;
    const ceiling = originNear(this.lines, span.to, 1) ?? this.base.length;
    let passed = 0;
    for (const { after } of runs) {
      for (; passed < after.from; passed++) floor = lines[passed]?.origin ?? floor;
      const gone = this.base.slice(floor + 1, originNear(lines, after.to, 1) ?? ceiling);
      if (gone.length > 0 && after.to > after.from) adopt(lines, after, gone);
    }

    const kept = new Set(lines);
    const heirs = new Map<Line, Line | undefined>();
    for (const { before, after } of runs) {
      old.slice(before.from, before.to).forEach((line, index) => {
        const heir = lines[Math.min(after.from + index, after.to - 1)] ?? this.lines[span.from - 1];
        if (!kept.has(line)) heirs.set(line, heir);
      });
    }
    return { lines, heirs };
  }
}

/** Puts each of `known` in place of its like in a span of `lines`, and returns where the two differ. */
function adopt(lines: Line[], span: Span, known: readonly Line[]): Run[] {
  const keysOf = (some: readonly Line[]): string[] => some.map(({ key }) => key);
  const runs = diffRuns(keysOf(known), keysOf(lines.slice(span.from, span.to)));
  for (const { before, after } of commonRuns(runs, known.length))
    known.slice(before.from, before.to).forEach((line, at) => (lines[span.from + after.from + at] = line));
  return runs;
}

function originNear(lines: readonly Line[], index: number, direction: 1 | -1): number | undefined {
  while (lines[index] && lines[index]?.origin === undefined) index += direction;
  return lines[index]?.origin;
}
