import type { Line } from './text';

/** What one unit is made of. Its choices may lie far apart, as those of overloads do. */
export interface Difference {
  readonly kind: 'function' | 'class' | 'hunk' | 'layout';
  /** Of a class or function. */
  readonly name?: string;
  own: readonly Line[];
  gold: readonly Line[];
}

export interface Choice {
  readonly difference: Difference;
  readonly own: readonly Piece[];
  readonly gold: readonly Piece[];
}

export type Piece = Line | Choice;

export function choice(difference: Difference, own: readonly Piece[], gold: readonly Piece[]): Choice {
  difference.own = [...difference.own, ...own.filter(isLine)];
  difference.gold = [...difference.gold, ...gold.filter(isLine)];
  return { difference, own, gold };
}

/** `onChoice` also hears how many lines come before each choice. */
export function choose(
  pieces: readonly Piece[],
  takesGold: (difference: Difference) => boolean,
  onChoice?: (difference: Difference, linesBefore: number) => void,
): Line[] {
  const lines: Line[] = [];
  const visit = (piece: Piece): unknown => {
    if (isLine(piece)) return lines.push(piece);
    onChoice?.(piece.difference, lines.length);
    return (takesGold(piece.difference) ? piece.gold : piece.own).forEach(visit);
  };
  pieces.forEach(visit);
  return lines;
}

const isLine = (piece: Piece): piece is Line => 'text' in piece;
