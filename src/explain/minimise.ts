export interface Reduction<T> {
  /** Known to pass, with the items least likely to be needed first. */
  readonly passing: readonly T[];
  readonly passes: (items: readonly T[]) => Promise<boolean>;
  /** Items that may be unable to stay without this one, nor it without them. */
  readonly tiedTo: (item: T) => readonly T[];
}

/**
 * Delta debugging: drops halves, then quarters, and so on, and then single items until none can go. It yields each
 * smaller set that passes, so whoever stops early has the best so far. Dropping one item may free another that could
 * not go before, as a function frees its import.
 */
export async function* minimise<T>({ passing, passes, tiedTo }: Reduction<T>): AsyncGenerator<readonly T[]> {
  let kept = passing;
  async function* drop(groups: readonly (readonly T[])[]): AsyncGenerator<readonly T[]> {
    for (const group of groups) {
      const rest = kept.filter((item) => !group.includes(item));
      if (rest.length < kept.length && (await passes(rest))) yield (kept = rest);
    }
  }

  // Of a few items, most are needed, and pairs would only add runs.
  for (let size = Math.ceil(kept.length / 2); size > 1 && kept.length > 3; size = Math.ceil(size / 2))
    if (size < kept.length) yield* drop(chunksOf(kept, size));
  for (let before = Infinity; kept.length < before;) {
    before = kept.length;
    yield* drop(chunksOf(kept, 1));
    if (kept.length === before) yield* drop(kept.map((item) => [item, ...tiedTo(item)]));
  }
}

function chunksOf<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}
