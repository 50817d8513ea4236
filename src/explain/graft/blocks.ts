import type { Definition } from '../../symbols/functions';
import { isBlank, joined, type Line } from './text';

/** A class, a function, or lines that are in neither. */
export interface Block {
  /** Equal for the blocks of two versions that stand for each other. */
  readonly key: string;
  /** The blank lines above it, which come and go with it. */
  readonly gap: readonly Line[];
  readonly lines: readonly Line[];
  readonly definition?: Definition;
  /** All the lines of a class. */
  readonly members?: readonly Block[];
}

const COMMENT = /^\s*(#(\s|$)|\/[/*]|\*(\s|\/|$))/;
const STRING_OR_COMMENT = /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\/\/.*|(^|\s)#\s.*|^\s*(\/\*|\*\s).*/g;

/** Divides lines among the outermost definitions. Every other line is a block of its own. */
export function blocksOf(lines: readonly Line[], definitions: readonly Definition[]): Block[] {
  const blocks: Block[] = [];
  const offset = lines[0]?.number ?? 1;
  const seen = new Map<string, number>();
  let next = 0;
  const addLinesBefore = (end: number): void => {
    for (const line of lines.slice(next, end)) blocks.push({ key: line.text, gap: [], lines: [line] });
  };
  const reachBack = (from: number, holds: (line: Line) => boolean): number => {
    while (from > next && lines.slice(from - 1, from).every(holds)) from--;
    return from;
  };

  for (const [index, definition] of definitions.entries()) {
    const { kind, name, start, end, nameLine } = definition;
    const [from, to] = [start - offset, end - offset + 1];
    if (from < next || to <= from || to > lines.length) continue;
    const top = reachBack(from, ({ text }) => COMMENT.test(text));
    const gapTop = reachBack(top, isBlank);
    addLinesBefore(gapTop);

    // Overloads share a name, and are told apart by their order.
    const title = `\n${kind} ${name}`;
    seen.set(title, (seen.get(title) ?? 0) + 1);
    const own = lines.slice(top, to);
    const isInside = (other: Definition): boolean => other.start > nameLine && other.end <= end;
    const members = kind === 'class' ? blocksOf(own, definitions.slice(index).filter(isInside)) : undefined;
    blocks.push({
      key: `${title} ${seen.get(title)}`,
      gap: lines.slice(gapTop, top),
      lines: own,
      definition,
      members,
    });
    next = to;
  }
  addLinesBefore(lines.length);
  return blocks;
}

/** The text of each class and function, by name. */
export function textsOf(blocks: readonly Block[], texts = new Map<string, string>()): Map<string, string> {
  for (const { definition, lines, members = [] } of blocks) {
    if (definition) texts.set(definition.name, (texts.get(definition.name) ?? '') + joined(lines));
    textsOf(members, texts);
  }
  return texts;
}

/**
 * Joins neighbouring lines into hunks, but for those that stand apart. A hunk takes in whatever it has in brackets,
 * since a Rust `impl` or a namespace is of no use by halves.
 */
export function gather(blocks: readonly Block[], standsApart: (block: Block) => boolean): Block[] {
  const gathered: Block[] = [];
  let lines: Line[] = [];
  const flush = (): void => {
    const first = lines.findIndex((line) => !isBlank(line));
    const [gap, rest] = first < 0 ? [lines, []] : [lines.slice(0, first), lines.slice(first)];
    if (lines.length > 0) gathered.push({ key: joined(rest).trimEnd(), gap, lines: rest });
    lines = [];
  };
  const depths = blocks.map((block) => (block.definition ? 0 : depthOf(block.lines)));
  let closing = -1;
  for (const [index, block] of blocks.entries()) {
    if (index > closing && (block.definition || standsApart(block))) {
      flush();
      gathered.push(block);
      continue;
    }
    for (const line of linesOf(block)) lines.push(line);
    if (index > closing) closing = closingOf(depths, index);
  }
  flush();
  return gathered;
}

/** How many more brackets these lines open than close, as far as can be told without a parser. */
export function depthOf(lines: readonly Line[]): number {
  const code = lines.map(({ text }) => text.slice(0, 2000).replace(STRING_OR_COMMENT, '')).join('');
  return (code.match(/[([{]/g)?.length ?? 0) - (code.match(/[)\]}]/g)?.length ?? 0);
}

export function linesOf(block: Block | undefined): Line[] {
  return block ? [...block.gap, ...block.lines] : [];
}

/** Where the brackets opened at this index close. The index itself, if they never do. */
function closingOf(depths: readonly number[], from: number): number {
  let depth = 0;
  for (let index = from; index < depths.length; index++) {
    depth += depths[index] ?? 0;
    if (depth <= 0) return index;
  }
  return from;
}
