import { setImmediate } from 'node:timers/promises';
import type { Attempt } from '../../attempt/attempt';
import type { Step } from '../../model/activity';
import type { Changes, Files } from '../../model/file';
import type { Place, ReadRange } from '../../model/review';
import { textOf } from '../versions';
import { type FileEvent, FileTrail, type Notice } from './file-trail';
import { Roots } from './roots';

/** The files as they were before the first step. */
export interface Base {
  paths(): Promise<Iterable<string>>;
  /** Leaves out the paths that it lacks. */
  read(paths: readonly string[]): Promise<Files>;
  /** Where the solver is likely to have had them. */
  readonly root?: string;
}

const SLICE_MS = 10;

/**
 * An attempt's steps, placed in its files. It knows nothing of gold, and nothing that it keeps depends on the
 * files' current text, so one serves for as long as an attempt is open. A file is replayed when first asked
 * about, and from then on only for steps that are new.
 */
export class Trace {
  /** Those last followed. */
  steps: readonly Step[] = [];
  private roots?: Roots;
  private readonly files = new Map<string, Notice & { readonly events: FileEvent[] }>();
  private readonly trails = new Map<string, FileTrail>();
  private queue: Promise<unknown> = Promise.resolve();
  private sliceEnd = 0;

  constructor(private readonly base: Base) {}

  static of({ baseline, record }: Attempt): Trace {
    const paths = async (): Promise<Iterable<string>> => (await baseline.versions()).keys();
    return new Trace({ paths, read: (some) => baseline.read(some), root: record.root });
  }

  /** Give it all the steps each time. If they begin with those it has, only the others cost anything. */
  follow(steps: readonly Step[]): Promise<this> {
    return this.inTurn(async () => {
      const isSequel = this.steps.every((step, index) => hasSameEffects(step, steps[index]));
      let from = isSequel ? this.steps.length : 0;
      if (!isSequel || !this.roots) this.roots = new Roots(new Set(await this.base.paths()), this.base.root);
      if (this.roots.learn(steps.slice(from).flatMap(pathsOf))) from = 0;
      if (from === 0) for (const known of [this.files, this.trails]) known.clear();
      for (const step of steps.slice(from)) {
        this.sort(step, ++from);
        await this.breathe();
      }
      this.steps = steps;
      return this;
    });
  }

  /** The path in the repository that a step means by this one. Undefined for one outside it. */
  resolve(logged: string): string | undefined {
    const path = this.roots?.resolve(logged);
    return path && !this.files.has(path) ? (this.roots?.complete(path) ?? path) : path;
  }

  noticeOf(path: string): Notice {
    const { readAt, seenAt } = this.files.get(path) ?? {};
    return { readAt, seenAt };
  }

  /** The paths that were read or edited, whether or not the base has them. */
  get readPaths(): string[] {
    return [...this.files].flatMap(([path, { readAt }]) => (readAt === undefined ? [] : [path]));
  }

  /** The lines that were read or written, in the file's current text. */
  async readRanges(path: string, text: string): Promise<ReadRange[]> {
    if (this.noticeOf(path).readAt === undefined) return [];
    return (await this.trailsOf([path])).flatMap((trail) => trail.readRanges(text));
  }

  /** Where a step, counted from 1, edited, read and had search hits, in the files as `changes` leave them. */
  async placesOf(step: number, changes: Changes): Promise<Place[]> {
    const { reads = [], seen = [], edits = [] } = this.steps[step - 1] ?? {};
    const paths = [...edits, ...reads, ...seen.filter(isHit)].flatMap(({ path }) => this.resolve(path) ?? []);
    return (await this.trailsOf(paths)).flatMap((trail) =>
      trail.placesOf(step, changes.has(trail.path) ? textOf(changes.get(trail.path)) : trail.base),
    );
  }

  trailsOf(paths: readonly string[]): Promise<FileTrail[]> {
    return this.inTurn(async () => {
      const unknown = paths.filter((path) => !this.trails.has(path));
      const base = unknown.length > 0 ? await this.base.read(unknown) : undefined;
      const trails: FileTrail[] = [];
      for (const path of new Set(paths)) {
        const trail = this.trails.get(path) ?? new FileTrail(path, textOf(base?.get(path)));
        this.trails.set(path, trail);
        trails.push(trail);
        for (const event of this.files.get(path)?.events.slice(trail.length) ?? []) {
          trail.add(event);
          await this.breathe();
        }
      }
      return trails;
    });
  }

  /** Lets other work run, if this has had its share of time. */
  async breathe(): Promise<void> {
    if (performance.now() < this.sliceEnd) return;
    await setImmediate();
    this.sliceEnd = performance.now() + SLICE_MS;
  }

  private sort({ reads, seen, edits }: Step, step: number): void {
    const note = (path: string | undefined, field: keyof Notice, event?: FileEvent): void => {
      if (!path) return;
      const file = this.files.get(path) ?? { events: [] };
      this.files.set(path, file);
      file[field] ??= step;
      if (event) file.events.push(event);
    };
    // A step that does both has nearly always edited first, and then shown the result.
    for (const edit of edits) {
      const path = edit.kind === 'write' ? this.roots?.resolve(edit.path) : this.resolve(edit.path);
      note(path, 'readAt', { step, kind: 'edit', edit });
    }
    for (const read of reads) note(this.resolve(read.path), 'readAt', { step, kind: 'read', read });
    for (const hit of seen)
      note(this.resolve(hit.path), 'seenAt', isHit(hit) ? { step, kind: 'hit', hit } : undefined);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }
}

/** By identity, which is quick, and holds for a step that was copied to give it another phase. */
function hasSameEffects({ reads, seen, edits }: Step, other: Step | undefined): boolean {
  return reads === other?.reads && seen === other.seen && edits === other.edits;
}

function pathsOf({ reads, seen, edits }: Step): string[] {
  return [...reads, ...seen, ...edits].map(({ path }) => path);
}

function isHit({ line, text }: Step['seen'][number]): boolean {
  return line !== undefined || text !== undefined;
}
