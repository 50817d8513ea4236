import { minimise } from './minimise';

export interface Ruling {
  readonly resolved: boolean;
  /** The ids of the tests that count against it. */
  readonly failing: readonly string[];
}

/** The ways to try the attempt with some units. */
export interface Judges<T> {
  /** Whether these tests pass. Absent where tests cannot be run one by one. */
  readonly quick?: (units: readonly T[], tests: readonly string[]) => Promise<boolean>;
  readonly official: (units: readonly T[], purpose: 'search' | 'confirm') => Promise<Ruling>;
}

export interface Question<T> {
  /** With all of them the attempt is gold. Those least likely to be needed come first. */
  readonly units: readonly T[];
  /** Sets to start from, likeliest first. The last stands in for an answer if the budget ends before any is tried. */
  readonly guesses: readonly (readonly T[])[];
  readonly tiedTo: (unit: T) => readonly T[];
  /** The tests that fail with no unit. */
  readonly failing: readonly string[];
  /** How many runs it may make, besides one last official score. */
  readonly budget: number;
  readonly onNarrow?: (units: readonly T[]) => void;
}

export type Answer<T> =
  | { readonly outcome: 'explained'; readonly units: readonly T[]; readonly minimal: boolean }
  | { readonly outcome: 'gold-fails' | 'undecided' };

class OutOfBudget extends Error {}

/** Finds a minimal set of units with which the attempt resolves. Only an official score is believed that it does. */
export function search<T>(question: Question<T>, judges: Judges<T>): Promise<Answer<T>> {
  return new Search(question, judges).run();
}

class Search<T> {
  private readonly rulings = new Map<string, Ruling & { readonly units: readonly T[] }>();
  private readonly quickResults = new Map<string, boolean>();
  private spent = 0;
  /** The tests of quick runs. Empty once only official scores are trusted. */
  private watched: readonly string[];

  constructor(
    private readonly question: Question<T>,
    private readonly judges: Judges<T>,
  ) {
    this.watched = judges.quick ? question.failing : [];
    this.rulings.set(this.keyOf([]), { units: [], resolved: false, failing: question.failing });
  }

  async run(): Promise<Answer<T>> {
    for (;;) {
      const { units, minimal } = await this.narrow();
      if (!units && this.watched.length === 0) return { outcome: 'gold-fails' };
      const ruling = units && (await this.rule(units, 'confirm'));
      if (units && ruling?.resolved) return { outcome: 'explained', units, minimal };
      if (this.spent >= this.question.budget) return this.bestConfirmed();

      // Either the set breaks tests that were not watched, or quick runs do not tell what the official ones do.
      const watched = new Set([...this.watched, ...(ruling?.failing ?? [])]);
      this.watched = watched.size > this.watched.length && this.watched.length > 0 ? [...watched] : [];
      for (const [key, passed] of this.quickResults) if (passed) this.quickResults.delete(key);
    }
  }

  /** There are no units if gold itself does not pass. */
  private async narrow(): Promise<{ units?: readonly T[]; minimal: boolean }> {
    const { units: all, guesses, tiedTo, onNarrow } = this.question;
    const passes = (units: readonly T[]): Promise<boolean> => this.passes(units);
    let best: readonly T[] | undefined;
    try {
      if (!(await passes(all))) return { minimal: false };
      for (const guess of guesses) if (!best && (await passes(guess))) best = guess;
      best ??= all;
      onNarrow?.(best);
      for await (best of minimise({ passing: best, passes, tiedTo })) onNarrow?.(best);
      return { units: best, minimal: true };
    } catch (error) {
      if (!(error instanceof OutOfBudget)) throw error;
      const last = guesses.at(-1);
      return { units: best ?? (last && this.known(last) !== false ? last : all), minimal: false };
    }
  }

  private async passes(units: readonly T[]): Promise<boolean> {
    const known = this.known(units);
    if (known !== undefined) return known;
    if (this.spent >= this.question.budget) throw new OutOfBudget();
    if (this.watched.length === 0 || !this.judges.quick) return (await this.rule(units, 'search')).resolved;
    this.spent++;
    const passed = await this.judges.quick(units, this.watched);
    this.quickResults.set(this.keyOf(units), passed);
    return passed;
  }

  private known(units: readonly T[]): boolean | undefined {
    const key = this.keyOf(units);
    return (
      this.rulings.get(key)?.resolved ?? (this.watched.length > 0 ? this.quickResults.get(key) : undefined)
    );
  }

  private async rule(units: readonly T[], purpose: 'search' | 'confirm'): Promise<Ruling> {
    const key = this.keyOf(units);
    const known = this.rulings.get(key);
    if (known) return known;
    this.spent++;
    const ruling = await this.judges.official(units, purpose);
    this.rulings.set(key, { ...ruling, units });
    return ruling;
  }

  private bestConfirmed(): Answer<T> {
    const [best] = [...this.rulings.values()]
      .filter(({ resolved }) => resolved)
      .sort((a, b) => a.units.length - b.units.length);
    return best ? { outcome: 'explained', units: best.units, minimal: false } : { outcome: 'undecided' };
  }

  private keyOf(units: readonly T[]): string {
    const chosen = new Set(units);
    return this.question.units.map((unit) => Number(chosen.has(unit))).join('');
  }
}
