// Copying a value to another thread blocks both for as long as it takes, so a large one goes in pieces.

type Path = readonly string[];

/** More of the string or array at `path`. */
export interface Piece {
  readonly path: Path;
  readonly more: string | readonly unknown[];
}

export interface Parcel {
  /** The value, with its long strings and arrays empty, and without its functions. */
  readonly frame: unknown;
  readonly pieces: Iterable<Piece>;
  readonly functions: readonly (readonly [Path, (...args: unknown[]) => unknown])[];
  /** Roughly, in characters. */
  readonly weight: number;
}

/** A frame may have hundreds of strings, such as the reports of a run. */
const FRAME_CHARS = 20_000;
const PIECE_CHARS = 1_000_000;
const PIECE_ITEMS = 500;
/** An item of a long array is a test or its id, which takes as long to handle as this much of a log. */
const ITEM_WEIGHT = 100;

/** It looks into plain objects and short arrays. Anything else is copied as it is, and so can hold no function. */
export function parcelOf(value: unknown): Parcel {
  const long: (readonly [Path, string | readonly unknown[]])[] = [];
  const functions: [Path, (...args: unknown[]) => unknown][] = [];
  let weight = 0;
  const frameOf = (part: unknown, path: Path): unknown => {
    if (typeof part === 'function') return void functions.push([path, part as () => unknown]);
    if (typeof part === 'string') {
      weight += part.length;
      if (part.length <= FRAME_CHARS) return part;
      long.push([path, part]);
      return '';
    }
    if (Array.isArray(part)) {
      if (part.length <= PIECE_ITEMS) return part.map((item, index) => frameOf(item, [...path, `${index}`]));
      weight += part.length * ITEM_WEIGHT;
      long.push([path, part]);
      return [];
    }
    if (!isPlain(part)) return part;
    return Object.fromEntries(
      Object.entries(part).map(([key, item]) => [key, frameOf(item, [...path, key])]),
    );
  };
  const frame = frameOf(value, []);
  return { frame, pieces: piecesOf(long), functions, weight };
}

function* piecesOf(long: readonly (readonly [Path, string | readonly unknown[]])[]): Generator<Piece> {
  for (const [path, whole] of long) {
    const size = typeof whole === 'string' ? PIECE_CHARS : PIECE_ITEMS;
    for (let at = 0; at < whole.length; at += size) yield { path, more: whole.slice(at, at + size) };
  }
}

export function addPiece(frame: object, { path, more }: Piece): void {
  update(frame, path, (held) => {
    if (typeof more === 'string') return (held as string) + more;
    (held as unknown[]).push(...more);
    return held;
  });
}

export function update(frame: object, path: Path, change: (held: unknown) => unknown): void {
  type Holder = Record<string, unknown>;
  const holder = path.slice(0, -1).reduce((outer, key) => outer[key] as Holder, frame as Holder);
  const key = path.at(-1) ?? '';
  holder[key] = change(holder[key]);
}

function isPlain(value: unknown): value is object {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
