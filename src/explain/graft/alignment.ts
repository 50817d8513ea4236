// Lays the attempt's file and gold's over each other, as one text with a choice wherever they differ. Every line of
// each is in it exactly once, so choosing nothing gives the attempt, and choosing everything gives gold.
import { diffRuns } from '../../review/diff';
import { type Block, depthOf, gather, linesOf } from './blocks';
import { type Choice, choice, type Difference, type Piece } from './pieces';
import { isBlank, joined, type Line } from './text';

export interface Rules {
  /** Without one, nothing is known of blank lines, brackets or order, so a hunk is any run of differing lines. */
  readonly hasGrammar: boolean;
  readonly indentMatters: boolean;
  /** Whether a line of the attempt's should outlast what gold wrote at the same place. */
  standsApart(line: Line): boolean;
}

/** What each side has between two blocks that they share. */
interface Stretch {
  readonly own: Block[];
  readonly gold: Block[];
}

/** The state of aligning the blocks of one file or class. */
interface Level {
  /** For a block that each side has at another place, its content. */
  readonly moved: Map<Block, Piece[]>;
  /** A hunk that has left brackets open, and so goes on in the next. */
  open?: { readonly difference: Difference; readonly depth: number };
}

export class Alignment {
  private readonly named = new Map<string, Difference>();

  /** Without the layout. */
  readonly differences: Difference[] = [];
  readonly layout: Difference = { kind: 'layout', own: [], gold: [] };
  readonly pieces: readonly Piece[];
  hasMoves = false;

  constructor(
    own: readonly Block[],
    gold: readonly Block[],
    private readonly rules: Rules,
  ) {
    this.pieces = this.align(own, gold);
  }

  private align(own: readonly Block[], gold: readonly Block[]): Piece[] {
    const runs = diffRuns(own.map(keyOf), gold.map(keyOf));
    const stretches = runs.map(({ before, after }) => ({
      own: this.gather(own.slice(before.from, before.to), (block) => this.standsApart(block)),
      gold: this.gather(gold.slice(after.from, after.to), () => false),
    }));
    const level: Level = { moved: this.movesIn(stretches) };
    const pieces: Piece[][] = [];
    let [i, j] = [0, 0];
    const shareUpTo = (end: number): void => {
      for (const block of own.slice(i, end)) {
        const other = gold[j++] ?? block;
        pieces.push([this.laidOut(block.gap, other.gap), ...this.pair(block, other)]);
      }
    };
    for (const [index, { before, after }] of runs.entries()) {
      shareUpTo(before.from);
      pieces.push(this.interleave(stretches[index] ?? { own: [], gold: [] }, level));
      [i, j] = [before.to, after.to];
    }
    shareUpTo(own.length);
    return pieces.flat();
  }

  /** The content of a block that both sides have. */
  private pair(own: Block, gold: Block): Piece[] {
    const { definition, members } = own;
    if (!definition || joined(own.lines) === joined(gold.lines)) return [this.laidOut(own.lines, gold.lines)];
    const canMix = !this.rules.indentMatters || indentOf(own) === indentOf(gold);
    if (members && gold.members && canMix) return this.align(members, gold.members);
    return [choice(this.differenceOf(own), own.lines, gold.lines)];
  }

  /** Each hunk faces the other side's, and comes before the definitions that may need it. */
  private interleave({ own, gold }: Stretch, level: Level): Piece[] {
    const pieces: Piece[] = [];
    const isHunk = (block: Block): boolean =>
      !block.definition && !level.moved.has(block) && !this.standsApart(block);
    const drain = (side: Block[], holds: (block: Block) => boolean): void => {
      for (let block = take(side, holds); block; block = take(side, holds)) {
        const content = level.moved.get(block);
        const all = content ? [...block.gap, ...content] : linesOf(block);
        const [mine, theirs] = side === own ? [all, []] : [[], all];
        pieces.push(content ? this.laidOut(mine, theirs) : choice(this.differenceOf(block), mine, theirs));
      }
    };
    while (own.length + gold.length > 0) {
      drain(own, (block) => !block.definition && !isHunk(block));
      pieces.push(this.hunk(linesOf(take(own, isHunk)), linesOf(take(gold, isHunk)), level));
      for (const side of [own, gold]) drain(side, (block) => !isHunk(block));
    }
    return pieces;
  }

  private hunk(own: readonly Line[], gold: readonly Line[], level: Level): Choice {
    const { hasGrammar } = this.rules;
    if ([...own, ...gold].every((line) => hasGrammar && isBlank(line))) return this.laidOut(own, gold);
    const difference = level.open?.difference ?? this.differenceOf();
    const depth = hasGrammar ? (level.open?.depth ?? 0) + depthOf(gold) - depthOf(own) : 0;
    level.open = depth === 0 ? undefined : { difference, depth };
    return choice(difference, own, gold);
  }

  private movesIn(stretches: readonly Stretch[]): Map<Block, Piece[]> {
    const moved = new Map<Block, Piece[]>();
    const canMove = ({ definition, key, lines }: Block): boolean =>
      this.rules.hasGrammar && (definition !== undefined || (/\w/.test(key) && depthOf(lines) === 0));
    const golds = new Map(stretches.flatMap(({ gold }) => gold.map((block) => [block.key, block])));
    for (const block of stretches.flatMap(({ own }) => own).filter(canMove)) {
      const other = golds.get(block.key);
      if (!other || moved.has(other)) continue;
      const content = this.pair(block, other);
      moved.set(block, content).set(other, content);
      this.hasMoves = true;
    }
    return moved;
  }

  private gather(blocks: readonly Block[], standsApart: (block: Block) => boolean): Block[] {
    if (this.rules.hasGrammar) return gather(blocks, standsApart);
    return blocks.length > 0 ? [{ key: '', gap: [], lines: blocks.flatMap(linesOf) }] : [];
  }

  private standsApart({ definition, lines }: Block): boolean {
    return !definition && lines.length === 1 && lines.every((line) => this.rules.standsApart(line));
  }

  private differenceOf({ definition }: Partial<Block> = {}): Difference {
    const known = definition && this.named.get(definition.name);
    if (known) return known;
    const difference: Difference = {
      kind: definition?.kind ?? 'hunk',
      name: definition?.name,
      own: [],
      gold: [],
    };
    if (definition) this.named.set(definition.name, difference);
    this.differences.push(difference);
    return difference;
  }

  private laidOut(own: readonly Piece[], gold: readonly Piece[]): Choice {
    return { difference: this.layout, own, gold };
  }
}

function take(blocks: Block[], holds: (block: Block) => boolean): Block | undefined {
  return blocks[0] && holds(blocks[0]) ? blocks.shift() : undefined;
}

/** Of a class's body. */
function indentOf({ lines, definition }: Block): string | undefined {
  const first = lines.find((line) => line.number > (definition?.nameLine ?? 0) && !isBlank(line));
  return first?.text.match(/^\s*/)?.[0];
}

const keyOf = ({ key }: Block): string => key;
